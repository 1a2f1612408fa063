format: 1
topic: why-mcp
questions:
  - id: arithmetic
    kind: single
    ask: Five applications each need the same six systems. How many pieces are written with a shared
      protocol, and how many without?
    options:
      - right: 11 with, 30 without
        why:
          Each application and each system implements the protocol once (5 + 6), where before every pair
          needed glue (5 × 6).
      - wrong: 6 with, 30 without
        why: "The six servers are not enough: each application needs its client side too."
      - wrong: 30 with, 11 without
        why: That is the wrong way round. The product is the cost of having no protocol.
      - wrong: 1 with, 11 without
        why: A protocol is an agreement. It does not do the work of either side.

  - id: tool-calling
    kind: single
    ask: How does MCP relate to a model API's tool calling?
    options:
      - right: MCP supplies the definitions and carries out the calls that the model asks for
        why:
          The host takes definitions from MCP, offers them through the model API, and sends the model's
          choice back through MCP.
      - wrong: MCP replaces it, so the host no longer sends any tool definitions to the model
        why: The model learns of tools only from the definitions that the host sends it.
      - wrong: MCP is the format in which the model writes its calls
        why: The model answers in its vendor's format. The host translates.
      - wrong: They are rivals, and a host picks one
        why: A host that gives MCP tools to a model uses both at once.

  - id: scope
    kind: multiple
    ask: Which of these does MCP standardise?
    options:
      - right: How an application finds out what a server offers
        why: That is what the list methods are for.
      - right: How a tool is called
        why: Every server takes `tools/call` in the same shape.
      - wrong: How an agent plans its next step
        why: Planning is left to the host and the model.
      - wrong: How a server is kept away from your files
        why: The protocol is no sandbox. Only the operating system can confine a process.

  - id: new-tool
    kind: single
    ask: A server gains a new tool. What must happen before an existing host can offer it to the model?
    options:
      - right: The host lists the tools again
        why: Tools are discovered at run time, which is much of the protocol's point.
      - wrong: The host is rebuilt with the tool's schema
        why: The schema arrives over the wire. Nothing about it is compiled in.
      - wrong: The model is trained on the new tool
        why: The model reads the definition in its context, as it does for every tool.
      - wrong: Both sides move to a newer revision
        why: A revision fixes the methods, not the tools that a server has.
