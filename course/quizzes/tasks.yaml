format: 1
topic: tasks
questions:
  - id: who
    kind: single
    revision: 2026-07-28
    ask: Under the Tasks extension, who decides that a `tools/call` becomes a task?
    options:
      - right: The server, if the request declares the extension
        why: The client says that it can handle a task, and the server chooses call by call.
      - wrong: The client, by adding `task` to the params
        why: That was the experimental design of 2025-11-25.
      - wrong: The server, whatever the client declared
        why: A client that did not declare it could not read the result.
      - wrong: The transport, after a time-out
        why: A transport knows nothing of tasks.

  - id: failed
    kind: single
    revision: 2026-07-28
    ask: A tool that runs as a task ends with a result whose `isError` is true. What is the task's
      status?
    options:
      - right: "`completed`"
        why: The call produced a result, even if that result reports a failure.
      - wrong: "`failed`"
        why: That is for JSON-RPC errors.
      - wrong: "`cancelled`"
        why: That follows a cancellation.
      - wrong: "`input_required`"
        why: That means that it is waiting for the client.

  - id: life
    kind: order
    revision: 2026-07-28
    ask: A task needs one answer from the user while it runs. Put the messages in order.
    steps:
      - step: The client sends `tools/call`
        why: It declares the extension.
      - step: A result has the `resultType` `task`
        why: It gives the `taskId`.
      - step: "`tasks/get` shows `input_required`"
        why: The questions are in `inputRequests`.
      - step: The client sends `tasks/update`
        why: It carries the answers. The call is not repeated.
      - step: "`tasks/get` shows `completed`"
        why: The tool's result is inside.

  - id: stop
    kind: single
    revision: 2026-07-28
    ask: How does a client ask for a running task to stop?
    options:
      - right: With `tasks/cancel`
        why: The server acknowledges it, though the work may not stop.
      - wrong: With `notifications/cancelled`
        why: That cancels a request, and the request that made the task is over.
      - wrong: By no longer polling
        why: The task runs whether or not anyone asks about it.
      - wrong: With `tasks/update`
        why: That supplies input.
