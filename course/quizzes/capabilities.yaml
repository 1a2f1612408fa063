format: 1
topic: capabilities
questions:
  - id: empty
    kind: single
    ask: A server declares `prompts`, and `prompts/list` returns an empty list with no cursor. What follows?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/prompts#capabilities
    options:
      - right: "It is legal: prompts are supported, and there are none now"
        why: A capability is a claim about methods, not about inventory.
      - wrong: "It is illegal: there must be at least one"
        why: An empty list is allowed.
      - wrong: The server should have answered -32601 instead
        why: That would deny a method that it has declared.
      - wrong: The prompts are on a later page
        why: Only a `nextCursor` says that there are more.

  - id: undeclared
    kind: single
    ask:
      A server answers `tools/list` correctly when you try it by hand, but a host shows none of its
      tools. Its capabilities are `{}`. Why?
    options:
      - right: The host never asked, since `tools` was not declared
        why: A client uses only what was declared, and a server with tools must declare them.
      - wrong: Each tool must be named in the capabilities
        why: Capabilities never name items.
      - wrong: Tools stay hidden until `listChanged` is true
        why: That flag only promises a notification when the list changes.
      - wrong: The host is waiting for a notification
        why: No notification is needed before a first list.

  - id: list-changed
    kind: single
    ask: What does `notifications/tools/list_changed` tell a client?
    options:
      - right: That its copy of the list is stale
        why: It has to list again to see what changed.
      - wrong: Which tools were added or removed
        why: The notification carries no tools.
      - wrong: That the server's capabilities have changed
        why: The collection changed. The claim is the same.
      - wrong: The whole new list
        why: That comes only from `tools/list`.

  - id: count
    kind: single
    ask: How do you learn how many resources a server lists?
    options:
      - right: Count all the pages' items
        why: The protocol has no total.
      - wrong: Read `total` in the first page
        why: List results define no such field.
      - wrong: Look in the server's capabilities
        why: They say that resources are supported, not how many there are.
      - wrong: Decode the first `nextCursor`
        why: A cursor is opaque.

  - id: transcript
    kind: generated
    conversation: handshake
