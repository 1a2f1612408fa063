format: 1
topic: first-server
questions:
  - id: console-log
    kind: single
    ask: Your stdio server prints "Server started" with `console.log`. What does the host get?
    options:
      - right: A line on stdout that is not an MCP message
        why: "`console.log` writes to stdout. Use `console.error`."
      - wrong: A `notifications/message` made by the SDK
        why: The SDK does not convert console output.
      - wrong: An entry in its log of stderr
        why: That is where `console.error` goes.
      - wrong: Nothing at all
        why: The host reads every byte of stdout.

  - id: relative
    kind: single
    ask: A config entry runs `node build/index.js`. That works in your terminal, but the host cannot
      start the server. What is the likely fix?
    options:
      - right: Use an absolute path
        why: The host starts the command from a folder of its own choosing.
      - wrong: Start the server first
        why: The host launches a stdio server itself.
      - wrong: Add a port number
        why: stdio uses no port.
      - wrong: Declare more capabilities
        why: The process fails before it sends any message.

  - id: reads
    kind: multiple
    ask: Which of these does the model read when it decides whether and how to call `echo`?
    options:
      - right: The tool's name
        why: It is part of the definition that the host sends.
      - right: The tool's description
        why: It is the model's main guide.
      - right: The input schema
        why: It says which arguments to write.
      - wrong: The handler's source code
        why: That never leaves the server.

  - id: stale
    kind: single
    ask:
      You change a tool's description and save. The host, which runs the compiled file, still shows
      the old one. What do you do?
    options:
      - right: Rebuild, then have the host restart the server
        why: The running process holds the old code, and so does the old build.
      - wrong: Raise the server's `version` so that the host reloads
        why: Hosts do not watch that field.
      - wrong: Start a new chat
        why: The same process goes on serving.
      - wrong: Declare `listChanged` and wait
        why: The running server does not know that its source changed.

  - id: transcript
    kind: generated
    conversation: tools
