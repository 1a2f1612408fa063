format: 1
topic: doc-client
questions:
  - id: contents
    kind: multiple
    ask: A client returns `result.contents[0].text` for every resource. Which legal results does it
      mishandle?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/resources#resource-contents
    options:
      - right: One with several items
        why: All but the first are lost.
      - right: One whose item is binary
        why: That item has `blob` and no `text`.
      - wrong: One text item with no `mimeType`
        why: The text is there, and is returned.
      - wrong: One text item that has many lines
        why: It is still one string.

  - id: json
    kind: single
    ask: A resource has the MIME type `application/json`. What is in its `text`?
    options:
      - right: A string to parse
        why: "`text` is always a string. The MIME type says how to read it."
      - wrong: An object that the SDK has already parsed
        why: The SDK passes the string on as it is.
      - wrong: The JSON, in base64
        why: Base64 goes in `blob`.
      - wrong: "Nothing: see `structuredContent`"
        why: That field belongs to tool results.

  - id: failed-call
    kind: single
    ask: "`await client.callTool(…)` returns without throwing. Did the tool succeed?"
    options:
      - right: Only if `isError` is not true
        why: A tool's failure is an ordinary result, so nothing is thrown.
      - wrong: Yes, since every failure throws
        why: Only protocol and transport failures throw.
      - wrong: Only if `content` is not empty
        why: "A failure usually has content: the explanation."
      - wrong: Only if `status` is 200
        why: A tool result has no status.

  - id: last-page
    kind: single
    ask: When does a client know that it has the last page of `tools/list`?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/pagination
    options:
      - right: When `nextCursor` is absent
        why: That is the only sign of the end.
      - wrong: When a page is shorter than the one before
        why: The server chooses the size of each page.
      - wrong: When a page comes back with no tools
        why: An empty page may still carry a cursor.
      - wrong: When it has fetched a hundred tools
        why: Lists have no such limit.
