format: 1
topic: security
questions:
  - id: annotation
    kind: single
    ask: A server that you know nothing about marks a tool with `readOnlyHint`. What may the host
      conclude?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#tool
    options:
      - right: Only that the server says so
        why: Annotations from an untrusted server must not be trusted.
      - wrong: That the tool can safely run without consent
        why: A harmful tool can carry the same hint.
      - wrong: That the SDK will block any writes
        why: Nothing enforces an annotation.
      - wrong: That no data can leak
        why: Even a true read can send its arguments elsewhere.

  - id: mix
    kind: multiple
    ask:
      An attacker wants orders hidden in some text to make the model leak data. Which of these does
      that attack need?
    options:
      - right: Private data that the model can read
        why: It supplies something worth stealing.
      - right: A way for strangers' text to reach the model
        why: It lets the attacker's orders in.
      - right: A way for the model to send data out
        why: It gives the data a way to leave.
      - wrong: A server that is itself malicious
        why: None is needed. Three honest servers will do.

  - id: validate
    kind: single
    ask: A tool has an `inputSchema`. Who must check the arguments against it?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#security-considerations
    options:
      - right: The server
        why: It cannot know what any caller has checked.
      - wrong: The client
        why: It may, but the server cannot rely on that.
      - wrong: The model
        why: A model aims at the schema, and sometimes misses.
      - wrong: The user
        why: Consent is not validation.

  - id: rebinding
    kind: single
    ask: An HTTP server listens only on 127.0.0.1. Why must it still check `Origin`?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#security-warning
    options:
      - right: A web page in the user's browser can reach that address
        why: With DNS rebinding the page can read the replies too. Its `Origin` gives it away.
      - wrong: Other machines on the network can reach it
        why: They cannot. The danger is a browser on the same machine.
      - wrong: The header says which user is calling
        why: It names a web site, and proves no one's identity.
      - wrong: The header selects the protocol revision
        why: That is `MCP-Protocol-Version`.
