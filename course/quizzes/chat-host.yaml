format: 1
topic: chat-host
questions:
  - id: parallel
    kind: single
    ask:
      One reply from the model asks for three tool calls. The second fails. What goes into the next
      request to the model?
    options:
      - right: Three results, with the second marked as an error
        why: Every call needs its result, and the model can react to the failure.
      - wrong: The two results that succeeded
        why: A call with no result leaves the conversation broken.
      - wrong: The first result only
        why: All the calls of one reply are answered together.
      - wrong: "Nothing: the chat ends with an error"
        why: The model is told that the tool failed, and the chat continues.

  - id: collision
    kind: single
    ask: Two servers each have a tool named `search`. What should the host do?
    options:
      - right: Offer two distinct names, and map each back
        why: Names are unique only within a server, so the host has to qualify them.
      - wrong: Offer only the one that connected last
        why: One tool is lost, and a server could take over another's calls.
      - wrong: Send each call to both servers
        why: One of them would get data and requests not meant for it.
      - wrong: Refuse to start
        why: Both servers are within the rules.

  - id: command
    kind: order
    ask: The user types `/format plan.md`. Put what follows in order.
    steps:
      - step: The client sends `prompts/get`
        why: A slash command picks a prompt.
      - step: The host sends the prompt's messages to the model
        why: They start the turn.
      - step: The model asks for `edit_document`
        why: The prompt's messages told it to.
      - step: The host asks the user for consent
        why: A prompt does not approve the calls that it leads to.
      - step: The client sends `tools/call`
        why: Only now does the document change.

  - id: mention
    kind: single
    ask: The user writes "Summarise @plan.md". How does the document reach the model?
    options:
      - right: The host reads the resource and sends it with the question
        why: That takes no tool call and no extra request to the model.
      - wrong: The model sends `resources/read` itself
        why: A model sends no MCP messages.
      - wrong: The server notices the mention and pushes it
        why: The server never sees what the user types.
      - wrong: The host runs a prompt named `plan.md`
        why: Prompts are started with a slash.
