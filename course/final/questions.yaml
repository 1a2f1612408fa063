# The final assessment. Take it with `node mcplab quiz final`. Nothing in this file gives an answer away.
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
    ask: The model misspells a note's name, and gets it right on its second try. Put the events in
      order.
    options:
      a: The model asks for the tool with the right name
      b: The note's text reaches the host
      c: The server looks up the wrong name
      d: The model reads that there is no such note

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
    ask:
      A server offers today's log only as a resource. Users complain that the model cannot fetch it
      when it sees the need in mid-answer. What should the server add?
    options:
      a: A template for the logs of all days
      b: A tool that reads the log
      c: A prompt that includes the log
      d: The `subscribe` flag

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
    ask:
      A server's capabilities are `{"resources":{"subscribe":true},"tools":{}}`. Which news does it
      offer?
    options:
      a: That a certain resource has changed
      b: That a resource was added to its list
      c: That a tool was taken off its list
      d: That its capabilities have changed

  - id: final-12
    topic: capabilities
    kind: fault
    revision: 2025-11-25
    ask: This is the start of a connection. Which message breaks a MUST rule?
    options:
      a: →
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"desk","version":"3"}}}
      b: ←
        {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"2"}}}
      c: → {"jsonrpc":"2.0","method":"notifications/initialized"}
      d: → {"jsonrpc":"2.0","id":2,"method":"ping"}
      e: ← {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"open"}}
      f: ← {"jsonrpc":"2.0","id":2,"result":{}}

  - id: final-13
    topic: transports
    kind: multiple
    ask: Which of these may a correct stdio server do on its stdout?
    options:
      a: Send one message in two writes
      b: Put the length in bytes on a line before each message
      c: Send two lines, a message each, in one write
      d: Indent a long response over several lines

  - id: final-14
    topic: transports
    kind: single
    revision: 2025-11-25
    ask:
      A client's HTTP connection breaks while a call's event stream is open. What should the server
      do with the call?
    options:
      a: Cancel it, as the client has hung up
      b: Stop it, and end the session
      c: Let it go on running, to its end
      d: Start it again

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
    ask: A request for a prompt names one that exists, but leaves out an argument that it requires.
      Which code should the server send?

  - id: final-17
    topic: errors
    kind: code
    ask:
      A hand-written client copies a name from an SDK. Its request is correct in all else, but has
      the method `readResource`, and a URI that the server has. Which code comes back?

  - id: final-18
    topic: errors
    kind: single
    ask: Each of these requests fails. Which one should be answered with a `result`, and not an
      `error`?
    options:
      a: A `prompts/get` for a prompt that was removed
      b: A `resources/read` of a file on a broken disk
      c: A `tools/call` whose params have no `name`
      d: A `tools/call` that books a day in the past

  - id: final-19
    topic: errors
    kind: code
    ask:
      A server reads `{"jsonrpc":"2.0","id":null,"method":"tools/list"}`. Which code describes the
      problem?

  - id: final-20
    topic: client-features
    kind: multiple
    ask: Which of these may a server ask for in a form elicitation?
    options:
      a: One of three colours
      b: A list of guests, each with a name and an age
      c: A payment card's number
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
    ask: A host asks a careful user before every tool call. Which of these can still happen?
    options:
      a: A local server reads the user's files of its own accord
      b: A web page calls a local HTTP server that ignores `Origin`
      c: The model runs a tool that the user has refused
      d: A remote server gets hostile arguments from another client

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
    ask:
      A client has used a protected HTTP server for an hour. Now each request, even one that worked
      before, gets 401. What is the likely cause?
    options:
      a: Its token lacks a scope
      b: Its `Origin` is not allowed
      c: Its token has expired
      d: Its session was ended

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
      On stdio, a client's first `tools/list` is served. Its second has the version in `_meta`, and
      no other key. Which code does the server send?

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
      A dual-era client starts a stdio server and sends `server/discover`. The process stays alive,
      but no reply comes in good time. What should the client do?
    options:
      a: Report that the server is broken
      b: Go on with modern requests
      c: Fall back to the opening handshake
      d: Probe with another version
