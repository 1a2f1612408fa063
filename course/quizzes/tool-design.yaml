format: 1
topic: tool-design
questions:
  - id: extra-key
    kind: single
    ask: A tool's `outputSchema` is `z.object({ total })`, and it returns `{ total, took }`. What
      happens with the 2.x SDK on both ends, once the client has listed the tools?
    options:
      - right: The server sends it, and the client throws
        why: The listed schema forbids other keys, and the client checks results against it.
      - wrong: The server removes `took` before it sends the result
        why: The server validates the value, but sends it as it was returned.
      - wrong: The server turns it into a tool error
        why: It does that for a field that is missing or has the wrong type.
      - wrong: Both ends accept the extra key
        why: The listed schema has `additionalProperties` set to false.

  - id: position-cursor
    kind: single
    ask: A cursor means "skip 20 matches". Before it is used, a note on the first page is deleted. What happens?
    options:
      - right: One match is never shown
        why: The 21st match has moved to position 20, and is skipped. A cursor that names the last path avoids this.
      - wrong: One match is shown twice
        why: That happens when an earlier note is added.
      - wrong: The cursor is refused
        why: The number is still valid, so nothing notices.
      - wrong: The second page is as it would have been
        why: Every later match has moved up by one.

  - id: dangling-link
    kind: single
    ask: A write tool calls `realpath` on the file. If that fails, it tests the real path of the
      file's folder, and writes. Which path gets out of the notes folder?
    options:
      - right: A link to an outside file that does not exist yet
        why: "`realpath` fails, the link's own folder is inside, and the write then creates the target."
      - wrong: A link to an outside file that exists
        why: "`realpath` gives the outside path, which is refused."
      - wrong: A new file in a folder that is a link to the outside
        why: The folder's real path is outside, which is refused.
      - wrong: A new file whose path starts with `../`
        why: Its folder is the parent, which is refused.

  - id: unreadable-link
    kind: single
    ask: A tool returns a `resource_link` whose URI fits none of the server's resources or templates. When does that show?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/tools#resource-links
    options:
      - right: When a client reads the URI
        why: Nothing checks a link before that, so test that yours can be read.
      - wrong: When the tool is registered
        why: The link does not exist until the tool runs.
      - wrong: When the SDK validates the tool's result
        why: It checks the block's shape, and not where the URI leads.
      - wrong: When the client compares it with `resources/list`
        why: A link need not be in that list.
