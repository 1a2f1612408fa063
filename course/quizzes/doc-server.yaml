format: 1
topic: doc-server
questions:
  - id: no-match
    kind: single
    ask: "`edit_document` is given an `old_str` that is not in the document. What should it return?"
    options:
      - right: A tool error that says so
        why: The model can then read the document and try again.
      - wrong: A success, with no change made
        why: The model would tell the user that the edit was made.
      - wrong: The error -32601
        why: The method exists.
      - wrong: A success, with the new text appended
        why: That is an edit that no one asked for.

  - id: dollar
    kind: single
    ask: Why is `text.replace(old_str, new_str)` a bug in `edit_document`?
    options:
      - right: It expands `$&` in `new_str`
        why: A replacement string has special patterns. A function that returns the text has none.
      - wrong: "`old_str` is read as a regular expression"
        why: A string pattern is matched literally.
      - wrong: It changes `text` in place
        why: Strings never change. It returns a new one.
      - wrong: It throws when nothing matches
        why: It returns the text unchanged, which is a different problem.

  - id: template
    kind: single
    ask: Which request shows a client the pattern `docs://documents/{doc_id}`?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/resources#resource-templates
    options:
      - right: "`resources/templates/list`"
        why: Templates have a list of their own.
      - wrong: "`resources/list`"
        why: That lists resources with concrete URIs.
      - wrong: "`completion/complete`"
        why: That suggests values for a template that the client already knows.
      - wrong: "`resources/read` of `docs://documents`"
        why: That gives the ids of the documents.

  - id: space
    kind: single
    ask: A document's id is `q3 plan.md`. Which URI does `docs://documents/{doc_id}` expand to?
    options:
      - right: "`docs://documents/q3%20plan.md`"
        why: Expansion percent-encodes the value, so the server has to decode it.
      - wrong: "`docs://documents/q3 plan.md`"
        why: A URI cannot hold a raw space.
      - wrong: "`docs://documents/{q3 plan.md}`"
        why: The braces mark the variable, and are not part of the URI.
      - wrong: "`docs://documents?doc_id=q3+plan.md`"
        why: This template has no query part.

  - id: transcript
    kind: generated
    conversation: documents
