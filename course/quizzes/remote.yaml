format: 1
topic: remote
questions:
  - id: default-handler
    kind: multiple
    ask:
      You serve your tools with `createMcpHandler` and its defaults. Which of these work for a client
      of 2025-11-25?
    see: remote
    options:
      - right: A plain tool call
        why: It fits in one HTTP request, so a new server for each request is enough.
      - right: Progress during a call
        why: It travels on the response stream of the call itself.
      - wrong: Cancellation with notifications/cancelled
        why: That is another POST. It reaches a new server, which knows nothing of the call.
      - wrong: A confirmation by elicitation
        why: The answer would be another POST, so the server has to live on in a session.

  - id: whose-data
    kind: single
    ask: Your server keeps drafts for each user. Which value should it store as a draft's owner?
    see: remote
    options:
      - right: The `sub` claim of the verified token
        why: It names the user, and stays the same with a new token or another client.
      - wrong: The `clientId` of the SDK's AuthInfo
        why: That names the application. All of its users would share their drafts.
      - wrong: The access token
        why: The user would lose every draft when the token is renewed.
      - wrong: The session id
        why: It ends with the session, and 2026-07-28 has none.

  - id: foreign-session
    kind: single
    ask:
      Bob sends his own valid token with the id of Ada's session, and the answer "accept" to a question
      that Ada was asked. What keeps this from deleting Ada's draft?
    see: remote
    options:
      - right: The server compares the token's user with the owner of the session
        why: A valid token shows who is calling. It does not show that the session is theirs.
      - wrong: The check of the token's audience
        why: Bob's token really was issued for this server.
      - wrong: The SDK's transport, which refuses a second user
        why: It compares only the session id, and that is right.
      - wrong: The tool, which reads its user from the request
        why: The call that waits for the answer is Ada's own request.

  - id: two-instances
    kind: single
    ask: In 2026-07-28, confirmations work with one instance of your server. With two behind a load
      balancer, half of them fail with -32602. What is the likeliest cause?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr#server-requirements-basic-workflow
    options:
      - right: Each instance signs request state with a random key of its own
        why: The instance that gets the answer cannot verify the other's state. They need one key.
      - wrong: The load balancer does not route by Mcp-Session-Id
        why: This revision has no sessions. Any instance may serve any request.
      - wrong: The token's audience names only one of the instances
        why: The audience is the public URL that they share, and a wrong one gets 401.
      - wrong: The client does not repeat the handshake with the second instance
        why: This revision has no handshake.
