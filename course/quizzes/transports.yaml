format: 1
topic: transports
questions:
  - id: log
    kind: single
    ask: Where may a stdio server write its debug output?
    options:
      - right: To stderr
        why: It may hold anything, and clients should not take it as a sign of failure.
      - wrong: To stdout, after a `#`
        why: Nothing but messages may go to stdout. There are no comments.
      - wrong: To stdout, before the first reply
        why: The client reads stdout as messages from the first byte.
      - wrong: To stdin
        why: That is where the client's messages come in.

  - id: reply-types
    kind: multiple
    ask: A client POSTs a request over Streamable HTTP. Which successful replies must it be ready for?
    options:
      - right: One JSON object
        why: The server may answer with `application/json`.
      - right: An event stream
        why: The server may stream notifications and then the response.
      - wrong: 202 with no body
        why: That acknowledges a notification. A request gets a response.
      - wrong: An upgrade to WebSocket
        why: Streamable HTTP uses no WebSocket.

  - id: cancel-http
    kind: single
    revision: 2026-07-28
    ask: How does a client cancel a running call over Streamable HTTP?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/cancellation#transport-specific-cancellation
    options:
      - right: It closes that call's response stream
        why: Each request has its own stream, so closing it is the signal.
      - wrong: It POSTs `notifications/cancelled` with the id
        why: That is the way on stdio, and over HTTP in 2025-11-25.
      - wrong: It sends DELETE to the server's endpoint
        why: DELETE ended a session, and this revision has none.
      - wrong: It sends `tasks/cancel` with the call's id
        why: That is for tasks, not for ordinary calls.

  - id: shutdown
    kind: order
    ask: A client stops a stubborn stdio server on Linux. Put its steps in order.
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#shutdown
    steps:
      - step: Close the server's stdin
        why: End of input is the polite signal.
      - step: Give it time to exit by itself
        why: A well-made server finishes and leaves.
      - step: Send SIGTERM
        why: The server can still clean up.
      - step: Send SIGKILL
        why: It cannot be caught, so it comes last.
