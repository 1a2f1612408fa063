format: 1
topic: one-question
questions:
  - id: steps
    kind: order
    ask: A user asks something that takes one tool call. Put the events in order.
    steps:
      - step: The host sends the question and the tool definitions to the model
        why: The model can choose only among tools that it has been shown.
      - step: The model replies that it wants a tool
        why: It cannot run the tool itself.
      - step: The client sends `tools/call`
        why: The host acts on the model's tool call, once it has consent.
      - step: The host sends the tool's result to the model
        why: This is the model's second entrance.
      - step: The model writes the answer
        why: Only now does it have the facts.

  - id: trips
    kind: single
    ask:
      The model asks for one tool, reads the result, asks for another, reads that, and answers. How
      many requests did the host make to the model?
    options:
      - right: Three
        why: One with the question, and one after each result.
      - wrong: Two
        why: That covers a single round of tools. There were two rounds.
      - wrong: One
        why: A reply ends when the model asks for a tool. Each result takes a new request.
      - wrong: Five
        why: That also counts the two `tools/call` requests, which go to the server.

  - id: which-is-mcp
    kind: single
    ask: Which of these exchanges is carried by MCP?
    options:
      - right: The client asks the server to run a tool
        why: MCP is spoken between a client and a server, and nowhere else.
      - wrong: The model tells the host which tool it wants
        why: That is the model vendor's API.
      - wrong: The host asks the user to allow a call
        why: That is the application's own interface.
      - wrong: The host gives the model a result
        why: The result came by MCP, but goes on by the vendor's API.

  - id: no-tool
    kind: single
    ask: The host already has the tool list. The user asks "What is 2 + 2?" and the model simply
      answers. What does the server receive?
    options:
      - right: Nothing at all
        why: The model asked for no tool, so the host had nothing to send.
      - wrong: The question, for its log
        why: Questions are never forwarded to servers.
      - wrong: A `tools/call` with no name
        why: A call is made only for a tool that the model asked for.
      - wrong: A cancellation
        why: There is no request in flight to cancel.
