format: 1
topic: errors
questions:
  - id: upstream
    kind: single
    ask: A weather tool is called correctly, but the API behind it is down. What should the server send?
    options:
      - right: A result with `isError` set and an explanation
        why: The model gets to read it, and can try something else.
      - wrong: The error -32603, with an explanation
        why: A protocol error may never reach the model.
      - wrong: A result with an empty `content` list
        why: That looks like a success with nothing to say.
      - wrong: Nothing, so that the call times out
        why: A request is owed a response.

  - id: unknown-tool
    kind: code
    ask: A well-formed `tools/call` names a tool that the server does not have. Which code does the
      specification use?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#error-handling
    code: -32602
    why: The method exists. Its `name` parameter is what is wrong.

  - id: missing-resource
    kind: code
    revision: 2025-11-25
    ask: "`resources/read` names a URI that the server does not have. Which code should it send?"
    see: https://modelcontextprotocol.io/specification/2025-11-25/server/resources#error-handling
    code: -32002
    why: This revision has a code of its own for that. In 2026-07-28 it became -32602.

  - id: crash
    kind: code
    ask:
      A valid `resources/read` names a resource that exists, but a bug in the server throws. Which
      code fits?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/resources#error-handling
    code: -32603
    why: The request was fine and the server broke. Resources have no `isError`.

  - id: own-code
    kind: single
    revision: 2026-07-28
    ask: You need an error code of your own for "quota used up". Which is a good choice?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/index#error-codes
    options:
      - right: 4290
        why: Your own codes belong outside -32768 to -32000.
      - wrong: -32050
        why: Codes from -32020 to -32099 are the specification's alone.
      - wrong: -32001
        why: New code should keep out of -32000 to -32019.
      - wrong: '"QUOTA"'
        why: A code is an integer.
