format: 1
topic: your-server
questions:
  - id: counts-views
    kind: single
    ask: "`get_article` returns an article, and adds one to the view count that `list_articles` shows. What should its `readOnlyHint` be?"
    see: https://modelcontextprotocol.io/specification/2025-11-25/schema#toolannotations
    options:
      - right: False, since the call changes what the server holds
        why: A host may repeat a read-only call without asking, and each one would count as a view.
      - wrong: True, since its purpose is to read the article
        why: The hint is about what the call does, not about what it is for.
      - wrong: True, as long as the count is kept only in memory
        why: Another tool shows the change, wherever it is kept.
      - wrong: True, together with `destructiveHint` as false
        why: "`destructiveHint` has a meaning only for a tool that is not read-only."

  - id: id-is-a-path
    kind: single
    ask: '`get_recipe(id)` reads `join(folder, id + ".json")`. Its schema says that `id` is a string. What can a caller read?'
    options:
      - right: Any JSON file that the server's user may read
        why: "`join` follows `..`, so `../../secrets` leaves the folder. An id that becomes a file's name is a path."
      - wrong: Only the JSON files that lie in the folder
        why: "`join` only puts the parts together. It keeps nothing inside the first one."
      - wrong: Only the recipes that the server has listed
        why: A caller can send any string, listed or not.
      - wrong: Only the files below the roots that the client has named
        why: Roots are information for the server. Nothing enforces them.

  - id: extra-field
    kind: single
    ask: A tool on the 2.x SDK has a `z.object` as its `outputSchema`, and returns one more field than that names. What happens?
    options:
      - right: It is sent, and a client that validates refuses the result
        why: The server's own check lets the field pass, but the schema that it lists forbids other fields.
      - wrong: The SDK takes the field out before it sends the result
        why: It does that to unknown arguments, but not to a result.
      - wrong: The SDK sends a tool error in place of the result
        why: It does that for a field that is missing or has the wrong type.
      - wrong: It is sent, and every client ignores the field
        why: "The listed schema has `additionalProperties: false`."

  - id: shows-a-write
    kind: single
    ask: Which test shows that `add_task` works?
    options:
      - right: Call it, then find the task in the result of `list_tasks`
        why: Only a later read shows that something was kept.
      - wrong: Call it, and find the task's title in its own result
        why: A tool that only repeats its argument passes that too.
      - wrong: Call it, and see that the result has no `isError`
        why: A tool that does nothing passes that too.
      - wrong: Call it, and validate the result by its `outputSchema`
        why: A constant result can fit the schema.
