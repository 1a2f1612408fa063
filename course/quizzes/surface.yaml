format: 1
topic: surface
questions:
  - id: identifier
    kind: single
    ask:
      A prompt is listed with the name `review_pr` and the title "Review a pull request". What does
      `prompts/get` need?
    options:
      - right: The name
        why: Requests identify a prompt by its name.
      - wrong: The title
        why: A title is only for display.
      - wrong: Either one
        why: The server looks up names only.
      - wrong: Its URI
        why: Resources have URIs. Prompts do not.

  - id: probe
    kind: single
    ask:
      A server does not declare `resources`. Lab 09 asks for the list anyway, and gets -32601. Which
      standing does the map record?
    options:
      - right: "`absent`"
        why: There is no claim and no method, which is consistent.
      - wrong: "`empty`"
        why: That needs a claim, and a list with nothing in it.
      - wrong: "`broken`"
        why: That is for a false claim, and the server made none.
      - wrong: "`undeclared`"
        why: That is for a list that has items, though it was not declared.

  - id: stated-total
    kind: single
    ask: A server's first page holds 20 tools, a `nextCursor` and the extra field `"total":50`. The
      second page holds 12, and no cursor. What count does the map record?
    options:
      - right: 32
        why: That is what was listed, over all pages.
      - wrong: 50
        why: A stated total is one more claim, and not part of the protocol.
      - wrong: 20
        why: That is only the first page.
      - wrong: 12
        why: That is only the second page.

  - id: move
    kind: single
    ask:
      An everything-is-a-tool server has `get_review_instructions`, which returns fixed wording for a
      workflow that users start by hand. What should it become?
    options:
      - right: A prompt
        why: The user controls it, and it yields messages for the model.
      - wrong: A resource
        why: That suits data that the application attaches.
      - wrong: A read-only tool
        why: The model would still be the one to choose it.
      - wrong: A root
        why: Roots come from the client.
