format: 1
topic: capstone
questions:
  - id: own-pair
    kind: single
    ask:
      Your client and your server work perfectly together. Why run each against an official SDK as
      well?
    options:
      - right: Both may share one misreading of the protocol
        why: Two ends by one author can agree with each other and with no one else.
      - wrong: The SDK overrides the specification
        why: The specification is the authority. An SDK is an independent peer.
      - wrong: Hosts refuse servers that use no SDK
        why: A host sees only the wire.
      - wrong: To measure which is faster
        why: Speed says nothing of interoperation.

  - id: probe
    kind: single
    ask: A dual-era stdio client opens with `server/discover` and gets -32602. What next?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio#backward-compatibility
    options:
      - right: Send `initialize`
        why: Any error that is not a known modern one marks a legacy server.
      - wrong: Give up, as only -32601 means legacy
        why: The fallback must not depend on one code.
      - wrong: Try an older version in `_meta`
        why: That is the answer to -32022.
      - wrong: Send `tools/list`
        why: The server's era needs a handshake first.

  - id: matrix
    kind: multiple
    ask: Which pairs can work together?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning#compatibility-matrix
    options:
      - right: A legacy client and a dual-era server
        why: "`initialize` selects the handshake era."
      - right: A dual-era client and a legacy server
        why: The client falls back.
      - wrong: A legacy client and a modern-only server
        why: The server refuses `initialize`, and the client knows nothing else.
      - wrong: A modern-only client and a legacy server
        why: They have no revision in common.

  - id: suite
    kind: single
    ask: Your library passes every scenario of the conformance suite. What have you shown?
    options:
      - right: That it is right in the cases tried
        why: That is strong evidence, and no more than that.
      - wrong: That it meets every MUST in the specification
        why: A suite samples behaviour. Some rules cannot even be seen on the wire.
      - wrong: That it is safe to put on the internet
        why: Conformance is not a security review.
      - wrong: That it will pass the next revision
        why: Each revision has its own requirements.

  - id: transcript
    kind: generated
    conversation: listening
