format: 1
topic: stdio
questions:
  - id: framing
    kind: single
    ask: What marks the end of a message on stdio?
    see: https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
    options:
      - right: A newline
        why: So a message must not contain a raw one.
      - wrong: A `Content-Length` header
        why: That is how language servers frame messages.
      - wrong: The end of a read
        why: A pipe may split and join writes at any byte.
      - wrong: A blank line
        why: That ends an event in an HTTP event stream.

  - id: split
    kind: single
    ask: A server works until a large message contains "é", which now and then arrives as two
      replacement characters. What is the likely cause?
    options:
      - right: Each chunk is decoded by itself
        why:
          A chunk can end between the two bytes of one character. A streaming decoder holds the first
          back.
      - wrong: JSON requires that letter to be escaped
        why: JSON allows it as it is.
      - wrong: The pipe drops bytes when it is full
        why: A full pipe makes the writer wait. It loses nothing.
      - wrong: The line ends in CRLF
        why: A carriage return is white space to a JSON parser.

  - id: multiline
    kind: single
    ask: A tool returns three lines of text. How does that cross stdio?
    options:
      - right: As one line, with each break escaped as `\n`
        why: "`JSON.stringify` escapes line breaks inside strings."
      - wrong: As three lines, which the client joins together
        why: The client would try to parse each one as a message.
      - wrong: As three responses with one id
        why: A request gets one response.
      - wrong: In base64
        why: That is for binary data.

  - id: eof
    kind: single
    ask: A server's stdin reaches end of input. What should the server do?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio#shutdown
    options:
      - right: Finish its work and exit
        why: That is how a client asks it to stop.
      - wrong: Wait for a new client
        why: The pipe belonged to its one client. No other can come.
      - wrong: Wait for `shutdown`
        why: MCP has no such method.
      - wrong: Ask for a restart
        why: There is no message for that, and no one to answer it.

  - id: transcript
    kind: generated
    conversation: stdout
