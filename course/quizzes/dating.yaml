format: 1
topic: dating
questions:
  - id: sse
    kind: single
    ask:
      A tutorial opens a stream at `/sse` and posts its messages to a second URL. Which revision's
      transport is that?
    options:
      - right: 2024-11-05
        why: That is HTTP+SSE, which Streamable HTTP replaced in the next revision.
      - wrong: 2025-06-18
        why: By then the standard transport had a single endpoint.
      - wrong: 2025-11-25
        why: It uses event streams, but at one endpoint.
      - wrong: 2026-07-28
        why: It has one endpoint, and only POST.

  - id: clues
    kind: multiple
    ask: Which of these, seen in a log, show 2026-07-28 or later?
    options:
      - right: A result with `resultType`
        why: The field is new in that revision.
      - right: A `subscriptions/listen` request
        why: The method is new in that revision.
      - wrong: A result with `structuredContent`
        why: That dates from 2025-06-18.
      - wrong: The `MCP-Protocol-Version` header
        why: Handshake-era clients send it too.
      - wrong: '`"jsonrpc":"2.0"`'
        why: That is the same in every revision.

  - id: history
    kind: order
    ask: Put these changes in order, oldest first.
    steps:
      - step: Streamable HTTP replaces HTTP+SSE
        why: That was 2025-03-26.
      - step: Elicitation is added and batches are removed
        why: That was 2025-06-18.
      - step: Tasks appear as an experiment
        why: That was 2025-11-25.
      - step: The handshake is removed
        why: That was 2026-07-28.

  - id: sdk-accepts
    kind: single
    ask: The official SDK's client accepts a reply from your server. What does that prove?
    options:
      - right: That this client can read it
        why: SDKs are lenient in places, so another client may still refuse it.
      - wrong: That it meets the specification
        why: An SDK accepts some things that the specification forbids.
      - wrong: That every SDK will accept it
        why: They differ in what they check.
      - wrong: That you speak the newest revision
        why: The 2.x client uses the handshake unless it is told otherwise.
