format: 1
topic: what-changed
questions:
  - id: gone
    kind: multiple
    revision: 2026-07-28
    ask: Which of these methods no longer exist?
    options:
      - right: "`initialize`"
        why: Each request now carries its own version and capabilities.
      - right: "`ping`"
        why: It was removed.
      - right: "`resources/subscribe`"
        why: "`subscriptions/listen` took its place."
      - wrong: "`resources/read`"
        why: Resources are read as before.
      - wrong: "`completion/complete`"
        why: Completion is still there.

  - id: why
    kind: single
    ask: What does dropping the handshake make possible?
    options:
      - right: Any instance of a server can take any request
        why: No instance has to remember an earlier message.
      - wrong: A server can send requests whenever it likes
        why: Servers now send no requests at all.
      - wrong: Requests become smaller
        why: They grow, since each carries `_meta`.
      - wrong: Clients no longer need to declare capabilities
        why: They declare them on every request.

  - id: discover
    kind: single
    revision: 2026-07-28
    ask: Which is true of `server/discover`?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/discover
    options:
      - right: Servers must implement it; clients may skip it
        why: A client can send any request first, and deal with a version error if one comes.
      - wrong: Clients must call it first; servers must implement it
        why: That would be a handshake again.
      - wrong: It is optional for both sides
        why: Every server must answer it.
      - wrong: It fixes the version for later requests
        why: Each request states its own version.

  - id: handle
    kind: single
    revision: 2026-07-28
    ask: A chess server must keep a game between tool calls. How?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#stateful-tools
    options:
      - right: Return a game id, and take it as an argument
        why: State is named by an explicit handle, which the model carries forward.
      - wrong: Keep it under the `MCP-Session-Id`
        why: This revision has no sessions.
      - wrong: Keep one game for each open connection
        why: A connection is not a conversation, and the next call may use another.
      - wrong: "It cannot: servers may store nothing"
        why: The protocol is stateless. The application need not be.

  - id: transcript
    kind: generated
    conversation: stateless
