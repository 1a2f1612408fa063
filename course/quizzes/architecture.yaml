format: 1
topic: architecture
questions:
  - id: clients
    kind: single
    ask:
      An editor is connected to two local servers and one remote server. How many hosts and clients
      are there?
    options:
      - right: One host, three clients
        why: The editor is the host, and it makes one client for each server.
      - wrong: One host, one client
        why: A client speaks with exactly one server.
      - wrong: One host, two clients
        why: Clients go by server, not by transport.
      - wrong: Three hosts, three clients
        why: There is one application, so there is one host.

  - id: who-talks
    kind: single
    ask: Which part sends requests to the model's API during a chat?
    options:
      - right: The host
        why: The host keeps the conversation and talks to the model.
      - wrong: The client
        why: A client speaks only MCP, with its one server.
      - wrong: The server
        why: A server answers MCP requests. It is not part of the chat with the model.
      - wrong: The transport
        why: A transport carries MCP messages between a client and a server.

  - id: visibility
    kind: single
    ask: What can a server see of a chat in which its tool is used?
    options:
      - right: The requests that its client sends it
        why: The host keeps everything else, and chooses what goes into each request.
      - wrong: Every message since the client connected
        why: The conversation stays in the host.
      - wrong: The calls made to all of the host's servers
        why: Each server has a client of its own, and sees no other.
      - wrong: The user's latest question
        why: It gets the arguments that the model wrote, not the question.

  - id: local
    kind: single
    ask: A stdio server on your laptop wraps a weather service's web API. Which is true?
    options:
      - right: It is a local server, and your queries still leave the machine
        why: Local says where the program runs. It says nothing of where that program sends data.
      - wrong: It is a remote server, because its data comes from another machine
        why: The words describe where the server runs, not where its data lives.
      - wrong: It is a local server, so your queries stay private
        why: It passes them to the web API.
      - wrong: It must use Streamable HTTP to reach the API
        why: How it reaches the API is no concern of MCP.
