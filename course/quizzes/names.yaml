format: 1
topic: names
questions:
  - id: call
    kind: single
    ask: A diagram shows a `CallToolRequest`. What is the `method` on the wire?
    options:
      - right: "`tools/call`"
        why: The wire puts the noun first.
      - wrong: "`callTool`"
        why: That is the TypeScript client's method.
      - wrong: "`CallToolRequest`"
        why: That is the name of a type, and is never sent.
      - wrong: "`call_tool`"
        why: That is the Python client's method.

  - id: create-message
    kind: single
    ask: Which method has the request type `CreateMessageRequest`?
    options:
      - right: "`sampling/createMessage`"
        why: It asks the host's model for a message.
      - wrong: "`elicitation/create`"
        why: Its type is `ElicitRequest`.
      - wrong: "`notifications/message`"
        why: That is a log entry, and a notification.
      - wrong: "`completion/complete`"
        why: Its type is `CompleteRequest`. It suggests values for an argument.

  - id: response
    kind: single
    ask: In a log you find a response whose result is `{}`. How do you tell which method it answers?
    options:
      - right: Find the request with its `id`
        why: The id is the only link between the two.
      - wrong: Read the response's `method` field
        why: A response has no `method`.
      - wrong: Take the request just before it
        why: Responses may come in any order.
      - wrong: Look for its type name
        why: Type names are not sent.

  - id: register
    kind: single
    ask:
      A server calls `registerTool` at start-up, before any client has connected. What goes on the
      wire?
    options:
      - right: No message is sent
        why: It fills a table, from which the SDK later answers `tools/list` and `tools/call`.
      - wrong: A `tools/register` request
        why: There is no such method.
      - wrong: A `tools/list` result
        why: A result is sent only in answer to a request.
      - wrong: The tool's schema
        why: That waits until a client lists the tools.
