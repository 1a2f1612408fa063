format: 1
topic: ask-the-client
questions:
  - id: flow
    kind: order
    revision: 2025-11-25
    ask: A tool asks the user before it deletes a file. Put the messages in order.
    steps:
      - step: The client sends `tools/call`
        why: The call stays open throughout.
      - step: The server sends `elicitation/create`
        why: This is a request of the server's own.
      - step: The client responds with `accept`
        why: It repeats the id of the server's request.
      - step: The server responds with the tool's result
        why: The outer call ends last.

  - id: same-id
    kind: single
    revision: 2025-11-25
    ask: A client is waiting for the response to its request 1. It receives
      `{"jsonrpc":"2.0","id":1,"method":"roots/list"}`. What is that?
    options:
      - right: A new request, which it must answer
        why: It has a `method`. Each side numbers its own requests.
      - wrong: The response that it is waiting for
        why: A response has no `method`.
      - wrong: A fault, since id 1 is already in use
        why: Ids need only be unique for each sender.
      - wrong: A notification
        why: It has an id.

  - id: actions
    kind: single
    ask: A tool asks "Delete all drafts?" The user closes the dialog without choosing. What should
      happen?
    see: https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#response-actions
    options:
      - right: The client answers `cancel`, and the drafts stay
        why: Only `accept` is a yes.
      - wrong: The client answers `decline`, and the drafts stay
        why: "`decline` is for an explicit no."
      - wrong: The client answers `accept`, with the form's defaults
        why: That would invent consent.
      - wrong: The client does not answer
        why: The server would be left waiting.

  - id: refused
    kind: code
    revision: 2025-11-25
    ask: The user refuses a server's sampling request. Which error code should the client send?
    see: https://modelcontextprotocol.io/specification/2025-11-25/client/sampling#error-handling
    code: -1
    why: The sampling page gives this code for a refusal. The request was valid, so no standard code
      fits.

  - id: transcript
    kind: generated
    conversation: asking
