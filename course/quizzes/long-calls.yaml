format: 1
topic: long-calls
questions:
  - id: token
    kind: single
    ask: A slow `tools/call` has no `progressToken`. What progress may the server report for it?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/progress
    options:
      - right: None at all
        why: Progress may refer only to a token that the caller supplied.
      - wrong: Any, under the request's id
        why: An id is not a token.
      - wrong: Any, under a token of its own
        why: The client could not match it to a call.
      - wrong: Only 100%
        why: That needs a token too.

  - id: cancelled
    kind: single
    revision: 2025-11-25
    ask: A server gets `notifications/cancelled` for a call that is still running. What should it do?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/cancellation#behavior-requirements
    options:
      - right: Stop, and send no response
        why: The caller has stopped listening for that id.
      - wrong: Stop the work and answer with an error
        why: A cancelled request should get no response.
      - wrong: Acknowledge it, then stop the work
        why: Notifications are never answered.
      - wrong: Undo the work and end the session
        why: One request was cancelled, and no undoing is promised.

  - id: bad-cursor
    kind: code
    ask: "`tools/list` arrives with a cursor that the server never issued. Which code should it send?"
    see: https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/pagination#error-handling
    code: -32602
    why: The cursor is a bad parameter. Quietly giving the first page could make a client loop
      for ever.

  - id: levels
    kind: multiple
    revision: 2025-11-25
    ask: A client sets the log level to `warning`. Which levels should it then receive?
    see: https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/logging#log-levels
    options:
      - right: "`warning`"
        why: The level that was set is included.
      - right: "`alert`"
        why: It is more severe than `error` and `critical`.
      - wrong: "`notice`"
        why: It is one step below `warning`.
      - wrong: "`info`"
        why: It is two steps below `warning`.

  - id: watch
    kind: order
    revision: 2025-11-25
    ask: A client follows one resource, and fetches it after it changes. Put the messages in order.
    see: https://modelcontextprotocol.io/specification/2025-11-25/server/resources#subscriptions
    steps:
      - step: "`resources/subscribe`"
        why: Updates go only to clients that asked.
      - step: "`notifications/resources/updated`"
        why: It names the URI, and carries no contents.
      - step: "`resources/read`"
        why: The client has to fetch the new contents.
      - step: A result with `contents`
        why: This is the first message that holds the new data.

  - id: transcript
    kind: generated
    conversation: progress
