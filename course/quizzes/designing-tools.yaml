format: 1
topic: designing-tools
questions:
  - id: no-annotations
    kind: single
    ask: A tool that only looks up a local file has no annotations. What do the defaults say of it?
    see: https://modelcontextprotocol.io/specification/2026-07-28/schema#toolannotations
    options:
      - right: It may destroy data, in an open world
        why: "`readOnlyHint` is false by default, and `destructiveHint` and `openWorldHint` are true."
      - wrong: It only reads, until it says otherwise
        why: The defaults assume the worst, so a harmless tool has to say that it is.
      - wrong: It may add data, but it never destroys any
        why: That takes `destructiveHint` set to false.
      - wrong: It must not be called
        why: Annotations are optional hints.

  - id: task-shaped
    kind: single
    ask: Users ask which of their 4,000 tickets mention a customer. Which tool serves a model best?
    options:
      - right: A search that returns a page of short matches
        why: The server does the filtering, and the context holds only what matters.
      - wrong: A list of all ids, with a second tool that gets one ticket
        why: The model would need 4,000 calls.
      - wrong: An export of all tickets in one result
        why: That overflows the context, or the host cuts it.
      - wrong: One tool for each endpoint of the ticket API
        why: Endpoints are made for programs, which can loop and filter at no cost.

  - id: unknown-argument
    kind: single
    ask: A model calls `delete_rows` with `dryRun`, but the argument is named `dry_run`. What should the tool do?
    options:
      - right: Return a tool error that names `dryRun`
        why: The model can correct the call, and no row is lost.
      - wrong: Ignore the key, as `z.object` does
        why: The rows are then deleted, while the model believes that this was a trial.
      - wrong: Run, and log a warning on stderr
        why: The model never sees stderr, and the rows are gone.
      - wrong: Answer with the JSON-RPC error -32601
        why: The method exists, and a protocol error may never reach the model.

  - id: tool-paging
    kind: single
    ask: A search tool has 900 matches. How does the model get those after the first 20?
    options:
      - right: By an argument that the tool's author designs
        why: The protocol has no paging for `tools/call`, so the cursor goes into the tool's own schemas.
      - wrong: By `params.cursor` of the `tools/call` request
        why: Only list requests, such as `tools/list`, have that.
      - wrong: The client fetches the other pages for it
        why: A client does not know what a tool's fields mean.
      - wrong: The server sends them later as progress notifications
        why: Progress carries no results, and stops with the response.
