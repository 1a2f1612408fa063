format: 1
topic: client
questions:
  - id: pairing
    kind: single
    ask:
      A client sends requests 1 and 2. A notification arrives, then the response to 2. What should it
      do?
    options:
      - right: Resolve call 2 and keep waiting for call 1
        why: Responses are paired by id, in whatever order they come.
      - wrong: Hold the response until call 1 is done
        why: One slow call would then delay all the others.
      - wrong: Give the notification to call 1
        why: A notification answers nothing.
      - wrong: Fail call 1 as skipped
        why: Its response may still come.

  - id: race
    kind: single
    ask:
      "`notifications/tools/list_changed` arrives while a `tools/list` is waiting for its response. Then the list
      arrives. What is safe?"
    options:
      - right: Asking for the list again
        why: It may have been put together before the change.
      - wrong: Caching that list, since it arrived after the notification
        why: Arriving later does not mean that it was made later.
      - wrong: Keeping the list from before
        why: That one is certainly stale.
      - wrong: Repeating the whole handshake
        why: The session is fine. Only the list is in doubt.

  - id: closed
    kind: single
    ask: The transport closes while three calls are waiting. What should the client do with them?
    options:
      - right: Reject all three
        why: No response can come now, and the callers need to know.
      - wrong: Leave them waiting
        why: They would hang for ever.
      - wrong: Resolve them as empty
        why: A failure would look like a success.
      - wrong: Resend them
        why: The transport is closed, and a tool may already have run.

  - id: server-asks
    kind: code
    revision: 2025-11-25
    ask:
      A client that has no sampling support gets a `sampling/createMessage` request anyway. It has no
      handler for the method. Which code does it answer with?
    code: -32601
    why: A client must respond to every request, just as a server must.

  - id: transcript
    kind: generated
    conversation: tools
