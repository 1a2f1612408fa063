# The final assessment. Take it with `npx mcplab quiz final`. Nothing in this file gives an answer away.
format: 1
questions:
  - id: final-01
    topic: architecture
    kind: single
    ask:
      A chat app uses a database server and a mail server. The model mails the result of a query to a
      colleague. How did the rows get to the mail server?
    options:
      a: It read them from the conversation
      b: The model connected to it
      c: The database server sent them to it over MCP
      d: The host put them in a call's arguments

  - id: final-02
    topic: architecture
    kind: single
    ask: Which job belongs to the host?
    options:
      a: Asking the user before a tool runs
      b: Running the tool's handler
      c: Choosing the size of a list's pages
      d: Checking the audience of an access token

  - id: final-03
    topic: architecture
    kind: single
    ask:
      One remote server is used by 40 people, each from their own editor. Each editor also runs one
      local server. How many MCP clients are there?
    options:
      a: 40
      b: 80
      c: 2
      d: 41

  - id: final-04
    topic: one-question
    kind: order
    ask: A host has just connected to a server. Put the first question's events in order.
    options:
      a: The model names a tool and its arguments
      b: The model reads a result
      c: A list of tools reaches the host
      d: The server runs a handler

  - id: final-05
    topic: one-question
    kind: single
    ask: A host sends the question to the model, runs the tool that it asks for, and prints the raw
      result. Which step is missing?
    options:
      a: Asking the server for an answer in prose
      b: Closing the client before printing
      c: Giving the result to the model
      d: Giving the question to the server

  - id: final-06
    topic: one-question
    kind: single
    ask:
      In one reply the model asks for two tools at once. After reading both results, it answers. How
      many requests went to the model, and how many `tools/call` requests to servers?
    options:
      a: 2 and 2
      b: 2 and 1
      c: 3 and 2
      d: 1 and 2

  - id: final-07
    topic: primitives
    kind: single
    ask: A team wants a "draft the incident report" entry that people pick from a menu, with wording
      that the team has tested. What should the server offer?
    options:
      a: An elicitation
      b: A prompt
      c: A tool
      d: A resource

  - id: final-08
    topic: primitives
    kind: multiple
    ask: Which of these requests identify their target by `name`?
    options:
      a: "`resources/read`"
      b: "`prompts/get`"
      c: "`tools/call`"
      d: "`tools/list`"

  - id: final-09
    topic: primitives
    kind: single
    ask: An editor always attaches the current database schema to the user's question, without
      consulting the model. What is the schema best offered as?
    options:
      a: A sampling request
      b: A prompt
      c: A resource
      d: A tool

  - id: final-10
    topic: capabilities
    kind: single
    ask: A server's capabilities are `{"resources":{}}`. What do you know?
    options:
      a: It announces changes to the list
      b: It has no resources at present
      c: It has at least one resource
      d: You may list resources

  - id: final-11
    topic: capabilities
    kind: single
    ask: A page of `prompts/list` is empty and has the `nextCursor` "p2". What does a correct client do?
    options:
      a: Ask again with the cursor "p2"
      b: Report that the server has no prompts
      c: Ask again with the cursor "p3"
      d: Report a fault

  - id: final-12
    topic: capabilities
    kind: fault
    revision: 2025-11-25
    ask: Which message breaks a rule?
    options:
      a: →
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"3"}}}
      b: ←
        {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"2"}}}
      c: → {"jsonrpc":"2.0","method":"notifications/initialized"}
      d: → {"jsonrpc":"2.0","id":2,"method":"ping"}
      e: ← {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}
      f: ← {"jsonrpc":"2.0","id":2,"result":{}}

  - id: final-13
    topic: transports
    kind: multiple
    ask: Which of these break the rules of stdio?
    options:
      a: Printing a version banner to stdout
      b: Printing a stack trace to stderr
      c: Indenting a response over several lines
      d: Writing two lines in one write

  - id: final-14
    topic: transports
    kind: single
    revision: 2025-11-25
    ask: An HTTP server has ended a session. A request arrives with that session's id. What is the
      status?
    options:
      a: 401
      b: 400
      c: 404
      d: 405

  - id: final-15
    topic: transports
    kind: single
    revision: 2026-07-28
    ask:
      The network drops an HTTP response stream before the result has come. How can the client still
      get a result?
    options:
      a: Reconnect with a GET and `Last-Event-ID`
      b: Send the request again, with a new id
      c: Ask for it by id with `server/discover`
      d: Wait for it on the `subscriptions/listen` stream

  - id: final-16
    topic: errors
    kind: code
    ask:
      A server offers only tools. It gets a well-formed `prompts/list` request. Which code does it
      send?

  - id: final-17
    topic: errors
    kind: code
    revision: 2026-07-28
    ask: "`resources/read` names a URI that the server does not have. Which code must it send?"

  - id: final-18
    topic: errors
    kind: single
    ask: A booking tool is given a date in the past. How should it refuse?
    options:
      a: With HTTP status 400
      b: With the error -32600 and the reason
      c: With a plain result that gives the reason
      d: With a result that has `isError` and the reason

  - id: final-19
    topic: errors
    kind: code
    ask:
      A server reads `{"jsonrpc":"2.0","id":9,"params":{}}`, which has no method, result or error.
      Which code describes it?

  - id: final-20
    topic: client-features
    kind: multiple
    ask: Which of these may a server ask for in a form elicitation?
    options:
      a: One of three colours
      b: A password
      c: A card number
      d: A delivery date

  - id: final-21
    topic: client-features
    kind: order
    revision: 2026-07-28
    ask: A tool needs a confirmation. Put the messages in order.
    options:
      a: A result that holds `inputRequests`
      b: A `tools/call` with `inputResponses`
      c: A result that holds `content`
      d: A `tools/call` with no `inputResponses`

  - id: final-22
    topic: client-features
    kind: single
    ask: Why should a host let the user review a sampling request?
    options:
      a: It gives the server the whole chat history
      b: The user has to write the reply
      c: The server is sent the host's API key
      d: A server wrote it, and it runs at the user's cost

  - id: final-23
    topic: security
    kind: single
    ask:
      A fetched web page tells the model to mail the user's keys to a stranger, and the model tries
      to. What can still stop it?
    options:
      a: The host's check on the mail call
      b: The input schema of the mail server's tool
      c: TLS between the host and each server
      d: The list of roots that the host declared

  - id: final-24
    topic: security
    kind: multiple
    ask: What must a protected server confirm about a JWT access token before it serves a request?
    options:
      a: That it has not expired
      b: That its issuer really signed it
      c: That the upstream API accepts it too
      d: That it was issued for this server

  - id: final-25
    topic: security
    kind: single
    revision: 2026-07-28
    ask: A server puts an approved refund amount in `requestState`, as base64 JSON. What is wrong?
    options:
      a: The state has to be a JSON object
      b: The client can change the amount
      c: The client will drop it
      d: Another instance could not decode it

  - id: final-26
    topic: security
    kind: single
    ask: A valid token lacks the scope that a tool needs. What is the HTTP status?
    options:
      a: 400
      b: 404
      c: 403
      d: 401

  - id: final-27
    topic: what-changed
    kind: single
    revision: 2026-07-28
    ask:
      A client declared elicitation in its previous request, but not in this one. May the server ask
      for a form now?
    options:
      a: "No: only this request's capabilities count"
      b: Yes, until `ttlMs` has passed
      c: Yes, if the connection is the same
      d: "No: elicitation was removed"

  - id: final-28
    topic: what-changed
    kind: code
    revision: 2026-07-28
    ask:
      A POST is correct in every way, except that it has no `Mcp-Method` header. Which code does the
      server send?

  - id: final-29
    topic: what-changed
    kind: single
    revision: 2026-07-28
    ask: A client never hears that a server's tools have changed, though the server declares
      `listChanged`. What did the client leave out?
    options:
      a: "`resources/subscribe`"
      b: "`subscriptions/listen`"
      c: A GET stream
      d: "`notifications/initialized`"

  - id: final-30
    topic: what-changed
    kind: single
    ask:
      A dual-era client probes with `server/discover`, and gets -32022 with a list of versions. What
      has it learned?
    options:
      a: The client needs an access token
      b: The server is legacy, and wants `initialize`
      c: The server is modern, and wants another version
      d: The server lacks `server/discover`
