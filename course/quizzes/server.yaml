format: 1
topic: server
questions:
  - id: handshake
    kind: order
    revision: 2025-11-25
    ask: Put the start of a session in order.
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#initialization
    steps:
      - step: The client sends `initialize`
        why: It states its version, capabilities and name.
      - step: The server sends its version and capabilities
        why: This is the result of `initialize`.
      - step: The client sends `notifications/initialized`
        why: It accepts the server's answer, and gets no reply.
      - step: The client sends `tools/list`
        why: Ordinary work starts after the handshake.

  - id: version
    kind: single
    revision: 2025-11-25
    ask: "`initialize` asks for a version that the server does not support. What does version
      negotiation require of the server?"
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#version-negotiation
    options:
      - right: A result that names a version it does support
        why: It offers another version. The client may accept that, or disconnect.
      - wrong: A result that repeats the client's version
        why: It would be promising a version that it cannot speak.
      - wrong: The error -32022 with a list of versions
        why: That code belongs to 2026-07-28.
      - wrong: Closing the connection
        why: Disconnecting is the client's choice, once it has seen the offer.

  - id: no-such-method
    kind: code
    ask: An initialized client sends a request with the method `tools/delete`. Which code comes back?
    code: -32601
    why: The request is well formed, but there is no such method.

  - id: gate
    kind: single
    ask: Under lab 02's `spec` policy, why is the allow-list checked before the arguments?
    options:
      - right: An error about arguments would reveal a hidden tool
        why: A denied tool has to look exactly like one that does not exist.
      - wrong: JSON-RPC puts the lower error code first
        why: JSON-RPC sets no such order.
      - wrong: Checking the arguments runs the handler
        why: Validation uses only the schema.
      - wrong: The specification requires an allow-list
        why: It requires access control, and leaves the form to you.

  - id: announce
    kind: multiple
    revision: 2025-11-25
    ask: A tool is added at run time. What must hold for lab 02's server to send
      `notifications/tools/list_changed`?
    options:
      - right: It declared `listChanged` for tools
        why: A server uses only what it has declared.
      - right: The handshake is complete
        why: Before that the client has no list that could be stale.
      - wrong: The client subscribed to the list
        why: In this revision list changes need no subscription.
      - wrong: The client declared a `tools` capability
        why: "`tools` is a capability of servers."

  - id: transcript
    kind: generated
    conversation: handshake
