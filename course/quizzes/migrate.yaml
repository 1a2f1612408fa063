format: 1
topic: migrate
questions:
  - id: both-eras
    kind: single
    ask: A server now imports the 2.x packages, and connects a `StdioServerTransport` by hand. Which
      clients can use it?
    options:
      - right: Handshake-era clients only
        why: To serve both eras, give a factory to `serveStdio`.
      - wrong: 2026-07-28 clients only
        why: New packages do not by themselves bring the new revision.
      - wrong: Clients of both eras
        why: That takes `serveStdio`.
      - wrong: Only clients built on the 2.x SDK
        why: A server cannot tell which library a client uses.

  - id: package
    kind: single
    ask: Which package does a 2.x TypeScript server import `McpServer` from?
    options:
      - right: "`@modelcontextprotocol/server`"
        why: 2.x has one package for each side.
      - wrong: "`@modelcontextprotocol/sdk`"
        why: That is the single package of 1.x.
      - wrong: "`@modelcontextprotocol/node`"
        why: That adapts an HTTP handler to Node's server.
      - wrong: "`@modelcontextprotocol/inspector`"
        why: That is a tool for trying servers out.

  - id: keep
    kind: multiple
    ask: What must stay the same in a migration, so that users' saved settings and calls keep working?
    options:
      - right: Tool names and arguments
        why: Calls and saved approvals refer to them.
      - right: Resource URIs
        why: Hosts send them back to read a resource.
      - right: Prompt names
        why: They are the users' commands.
      - wrong: Import paths
        why: They never reach the wire.
      - wrong: The order of keys in each message
        why: It has no meaning in JSON.

  - id: unknown-tool
    kind: single
    ask:
      After the move from 1.x to 2.x, a test that calls a tool that does not exist starts to throw.
      Why?
    options:
      - right: 2.x sends a protocol error where 1.x sent `isError`
        why: -32602 is what the specification describes, and a client turns it into an exception.
      - wrong: 2.x closes the connection on any name that it does not know
        why: It answers, and goes on serving.
      - wrong: 2.x sends `isError` where 1.x sent a protocol error
        why: It is the other way round, and `isError` throws nothing.
      - wrong: 2.x ignores the call until it times out
        why: It answers at once.
