format: 1
topic: bug-hunt
questions:
  - id: harmless
    kind: multiple
    ask: Which of these may differ between two correct servers, so that a test must not depend on them?
    options:
      - right: The wording of an error's `message`
        why: Programs use the code. The wording is free.
      - right: The order of responses to overlapping requests
        why: They are paired by id.
      - right: The size of a page
        why: The server chooses it.
      - wrong: Whether a string id comes back as a string
        why: A response must repeat the id exactly.
      - wrong: Whether a notification is answered
        why: It never may be.

  - id: id-zero
    kind: single
    revision: 2025-11-25
    ask:
      You suspect that a server tests `if (message.id)` to tell requests from notifications. Which
      message exposes that?
    options:
      - right: A `ping` with the id 0
        why: 0 is a valid id and is falsy, so the response never comes.
      - wrong: A `ping` with the id "0"
        why: A string that is not empty is truthy.
      - wrong: A `ping` with the id -1
        why: A negative number is truthy.
      - wrong: A `ping` with no id
        why: Correct and faulty servers both stay silent.

  - id: absence
    kind: single
    ask: A test sends a notification, sees no reply, and passes. What is its weakness?
    options:
      - right: A dead server passes too
        why: Follow it with a request, to show that the server is alive and reading.
      - wrong: It ought to expect an empty result
        why: A notification gets no result.
      - wrong: Notifications cannot be tested
        why: Their effects, and the silence, can be.
      - wrong: It needs an id
        why: Then it would be a request.

  - id: false-alarm
    kind: single
    ask: A test fails on a faulty server, and also on one of the correct ones. What has it shown?
    options:
      - right: That it demands more than the protocol does
        why: A failure means something only if correct servers pass.
      - wrong: That it has caught the planted bug
        why: It may have failed on both for the same harmless reason.
      - wrong: That both servers have the bug
        why: One of them is known to be correct.
      - wrong: That it needs a longer time-out
        why: Nothing here points to timing.

  - id: transcript
    kind: generated
    conversation: messages
