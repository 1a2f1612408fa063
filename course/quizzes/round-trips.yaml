format: 1
topic: round-trips
questions:
  - id: retry
    kind: single
    revision: 2026-07-28
    ask:
      Call 5 ends with `input_required` and a `requestState`. The client has the answers. What does
      it send?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr#client-requirements-basic-workflow
    options:
      - right: The same call with a new id, the answers and that state
        why: The retry is an independent request that carries all it needs.
      - wrong: The same call with the id 5 again, the answers and that state
        why: The id must differ from that of the first attempt.
      - wrong: A response to id 5 that holds the answers
        why: The server sent no request, so there is nothing to respond to.
      - wrong: A new call with the answers merged into the state
        why: The state is opaque, and must go back unchanged.

  - id: methods
    kind: multiple
    revision: 2026-07-28
    ask: Which requests may be answered with `input_required`?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr#supported-requests
    options:
      - right: "`tools/call`"
        why: It is one of the three that use a primitive.
      - right: "`resources/read`"
        why: A read may need input too.
      - right: "`prompts/get`"
        why: A prompt may need input too.
      - wrong: "`tools/list`"
        why: Lists must be answered without asking.
      - wrong: "`server/discover`"
        why: It is not among the supported requests.

  - id: capability
    kind: code
    revision: 2026-07-28
    ask:
      A tool cannot work without elicitation, and the request's `clientCapabilities` is `{}`. Which
      code does the server send?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/index#meta
    code: -32021
    why: Its `data.requiredCapabilities` says what was missing.

  - id: replay
    kind: single
    revision: 2026-07-28
    ask: A server signs its `requestState`, and binds it to the user, the call and a five-minute
      deadline. What can that user still do?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr#server-requirements-basic-workflow
    options:
      - right: Send the same retry twice within the deadline
        why: Single use needs a record on the server. A signature cannot give it.
      - wrong: Change an amount in the state unnoticed
        why: The signature would no longer match.
      - wrong: Use the state to call a different tool
        why: It is bound to its call.
      - wrong: Use the state again tomorrow
        why: It will have expired.

  - id: transcript
    kind: generated
    conversation: round-trip
