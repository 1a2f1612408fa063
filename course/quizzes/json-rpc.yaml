format: 1
topic: json-rpc
questions:
  - id: bad-json
    kind: code
    ask:
      A server reads the line `{"jsonrpc":"2.0","id":4,"method":` and nothing more of that message.
      Which code describes the problem?
    code: -32700
    why: The text cannot be parsed as JSON.

  - id: not-a-request
    kind: code
    ask: A server reads `{"jsonrpc":"2.0","id":4,"method":17}`. Which code describes the problem?
    code: -32600
    why: It is valid JSON, but a method must be a string, so it is not a valid request.

  - id: ids
    kind: multiple
    ask: Which of these are valid request ids?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/index#requests
    options:
      - right: "`0`"
        why: It is an integer. Code that tests `if (id)` loses it.
      - right: '`""`'
        why: It is a string, and an empty one is allowed.
      - right: '`"7"`'
        why: It is a string, and a different id from the number 7.
      - wrong: "`null`"
        why: MCP forbids it, though plain JSON-RPC does not.
      - wrong: "`1.5`"
        why: A numeric id must be an integer.

  - id: unknown-notification
    kind: single
    ask: A message has no `id`, and a method that the server does not know. What does the server
      send?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/index#notifications
    options:
      - right: No reply
        why: A notification is never answered, known or not.
      - wrong: -32601 with a null id
        why: That is a reply to a notification.
      - wrong: -32600 with no id
        why: The message is a valid notification.
      - wrong: An empty result
        why: There is no id for a result to repeat.

  - id: transcript
    kind: generated
    conversation: messages
