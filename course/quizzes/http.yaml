format: 1
topic: http
questions:
  - id: notification
    kind: single
    revision: 2025-11-25
    ask: A client POSTs `notifications/initialized`, and the server accepts it. What is the reply?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#sending-messages-to-the-server
    options:
      - right: 202 with no body
        why: There is no JSON-RPC response to carry.
      - wrong: 200 with an empty result
        why: A notification gets no result.
      - wrong: 204 with no body
        why: The status must be 202.
      - wrong: 200 with a stream
        why: Streams answer requests.

  - id: expired
    kind: single
    revision: 2025-11-25
    ask: A POST with an `MCP-Session-Id` gets 404. What must the client do?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
    options:
      - right: Initialize again, without that id
        why: The session has ended, so it needs a new one.
      - wrong: Initialize again, keeping that same id
        why: That session has ended, so its id gets 404 again.
      - wrong: Wait, then send the request again
        why: An ended session does not come back.
      - wrong: Get a new access token, then retry
        why: A bad token gets 401.

  - id: get
    kind: single
    revision: 2025-11-25
    ask: A server offers no stream for notifications outside a call. How does it answer a GET on its endpoint?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#listening-for-messages-from-the-server
    options:
      - right: 405
        why: That tells the client that there is no such stream here.
      - wrong: 404
        why: To a client with a session, that says that the session has ended.
      - wrong: 200
        why: A 200 must be an event stream.
      - wrong: 202
        why: That acknowledges a POSTed notification or response.

  - id: session
    kind: order
    revision: 2025-11-25
    ask: Put the steps of an HTTP session in order.
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#session-management
    steps:
      - step: A POST with no session id
        why: It carries `initialize`.
      - step: A reply that sets `MCP-Session-Id`
        why: The server issues the id with the `initialize` result.
      - step: A POST that is answered with 202
        why: That is `notifications/initialized`.
      - step: A DELETE
        why: The client ends the session.
      - step: A 404 for that session id
        why: The server no longer knows it.
