format: 1
topic: primitives
questions:
  - id: control
    kind: single
    ask: Who is meant to decide that a resource goes into the model's context?
    options:
      - right: The application
        why: It may offer a picker or use a rule of its own, but resources are the application's to manage.
      - wrong: The model
        why: The model controls tools.
      - wrong: The server that owns it
        why: A server offers data. It cannot push any into the context.
      - wrong: The authorization server
        why: That issues tokens, and has no part in a conversation.

  - id: get-prompt
    kind: single
    ask: What does `prompts/get` return?
    options:
      - right: Messages for the host to send to the model
        why: The server fills in the arguments. No model has run yet.
      - wrong: The model's reply to the filled-in prompt
        why: The server does not run a model to answer this request.
      - wrong: A template with blanks for the client to fill in
        why: The client sends the arguments, and the server does the filling.
      - wrong: A new system prompt
        why: The messages have the role `user` or `assistant`.

  - id: tool-fields
    kind: multiple
    ask: Which fields must every tool definition have?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#tool
    options:
      - right: "`name`"
        why: A call identifies the tool by it.
      - right: "`inputSchema`"
        why: It is required even for a tool that takes no arguments.
      - wrong: "`description`"
        why: It is optional on the wire, though a model chooses badly without it.
      - wrong: "`outputSchema`"
        why: Only tools that promise structured results need one.
      - wrong: "`title`"
        why: It is an optional label for people.

  - id: blocks
    kind: multiple
    ask: Which of these are types of content block in a tool result?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#tool-result
    options:
      - right: "`audio`"
        why: It carries base64 `data` and a `mimeType`, as `image` does.
      - right: "`resource_link`"
        why: It points to a resource without including it.
      - right: "`text`"
        why: It is the most common block.
      - wrong: "`json`"
        why: Structured data goes in `structuredContent`, or in a text block.
      - wrong: "`error`"
        why: A failure is marked by `isError` on the result.

  - id: uri
    kind: single
    ask: A server lists the resource `notes://index`. How does the host get its contents?
    options:
      - right: It sends `resources/read` with that URI
        why: The URI is a name that the server understands.
      - wrong: It downloads the URI as it would a web address
        why: No one but the server knows what `notes://` means.
      - wrong: It takes them from the list entry
        why: A list describes resources. It does not hold their contents.
      - wrong: It sends `tools/call` with the URI as the name
        why: "`tools/call` reaches only tools."

  - id: transcript
    kind: generated
    conversation: documents
