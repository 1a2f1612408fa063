format: 1
topic: choosing
questions:
  - id: search
    kind: single
    ask: The model should search a ticket system whenever it judges that useful. The search changes
      nothing. Which fits?
    options:
      - right: A tool
        why: The model decides when, and writes the query. That it only reads is beside the point.
      - wrong: A resource
        why: The application, not the model, decides when a resource is read.
      - wrong: A prompt
        why: A prompt waits for the user to pick it.
      - wrong: A root
        why: A root is a folder that the client tells the server about.

  - id: menu
    kind: single
    ask:
      When the user types `@`, the application shows a menu of documents. Where should that list come
      from?
    options:
      - right: A resource
        why: The application wants data for its own interface, and no model is involved.
      - wrong: A tool
        why: Tools are for the model to choose, and the model has not been asked anything yet.
      - wrong: A prompt
        why: A prompt gives messages for the model, not data for a menu.
      - wrong: Sampling
        why: That asks a model for text.

  - id: ship-prompt
    kind: single
    ask: Users could type their own instructions. Why would a server ship a prompt?
    options:
      - right: Its author can test one wording that suits the server's tools
        why: Every user then gets that work as one command.
      - wrong: Text from a prompt outranks the host's own system prompt
        why: A prompt's messages are ordinary user or assistant messages.
      - wrong: Tools that a prompt names may run without the user's consent
        why: Consent is the host's matter, however the call came about.
      - wrong: Prompts run on the server and use no tokens
        why: The messages go to the host's model like any others.

  - id: many-records
    kind: single
    ask: A server has two million invoices. The application should be able to attach any one by its
      number. What should the server offer?
    options:
      - right: One resource template
        why: A pattern such as `invoices://{number}` covers them all.
      - wrong: One tool for each invoice
        why: The definitions would swamp the model's context.
      - wrong: One prompt for each year
        why: Prompts are workflows that a user starts, not addresses for data.
      - wrong: Longer `instructions`
        why: Those tell the model how to use the server. They are not a store.
