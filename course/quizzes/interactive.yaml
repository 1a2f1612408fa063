format: 1
topic: interactive
questions:
  - id: cancelled-loop
    kind: single
    ask: A handler on the SDK sends 100 messages in a loop, and never reads its signal. The client cancels after the third. What happens?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/cancellation#behavior-requirements
    options:
      - right: All 100 are sent, and the client gets no result
        why: The SDK fires the signal and drops the result. Only the handler can stop the work.
      - wrong: The handler throws at its next `await`
        why: JavaScript cannot interrupt a function. Only code that was given the signal reacts to it.
      - wrong: All 100 are sent, and the client gets the result
        why: The work does go on, but the SDK sends no response to a cancelled request.
      - wrong: Three are sent, and the client gets a tool error
        why: Nothing stops the loop, and a cancelled request gets no response.

  - id: asks-again
    kind: single
    ask: A handler returns its question whenever `acceptedContent` gives undefined. What happens when the user declines?
    options:
      - right: The user is asked again and again
        why: It gives undefined both before the question and after a decline. `inputResponse` tells the two apart.
      - wrong: The SDK ends the call for the handler
        why: A decline is an answer like any other, and the handler runs again with it.
      - wrong: The handler goes on as if the user had accepted
        why: It gets undefined, and so takes the branch that asks.
      - wrong: It throws, since a decline has no content
        why: It returns undefined for every answer that is not an accepted form.

  - id: signed-state
    kind: single
    ask: Signed request state names a draft and its version. Which of these does that alone not prevent?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/mrtr#server-requirements-basic-workflow
    options:
      - right: The same yes is sent twice
        why: The state is as valid the second time. The server has to remember that it was used, or delete the draft.
      - wrong: A yes arrives before any question
        why: The client cannot make the state that has to come with it.
      - wrong: A yes for one draft is used for another
        why: The state names the draft, and the signature keeps the client from changing that.
      - wrong: A yes covers a recipient who was added later
        why: The version in the state is then not the draft's.

  - id: passed-link
    kind: single
    ask: Alice gets a link in URL mode, and persuades Bob to open it and enter his password. What protects Bob?
    see: https://modelcontextprotocol.io/specification/2026-07-28/client/elicitation#phishing
    options:
      - right: The page compares its visitor with the link's user
        why: Bob is signed in as Bob, and the link was made for Alice, so the page refuses.
      - wrong: The ticket in the link is long and random
        why: Nobody has to guess it. Alice gave it to Bob.
      - wrong: The link works only once, and soon expires
        why: Bob is the first to use it, and does so in time.
      - wrong: Alice's client has to answer `accept` first
        why: Alice controls her own client.
