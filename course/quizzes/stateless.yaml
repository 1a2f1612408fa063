format: 1
topic: stateless
questions:
  - id: meta
    kind: multiple
    revision: 2026-07-28
    ask: Which `io.modelcontextprotocol/` keys must be in the `_meta` of every request?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/index#meta
    options:
      - right: "`protocolVersion`"
        why: Each request is judged by its own version.
      - right: "`clientCapabilities`"
        why: It is required even when it is empty.
      - wrong: "`clientInfo`"
        why: It should be there, but is not required.
      - wrong: "`logLevel`"
        why: It is sent only by a client that wants logs.
      - wrong: "`subscriptionId`"
        why: The server puts that on a subscription's messages.

  - id: version
    kind: code
    revision: 2026-07-28
    ask:
      A request's `_meta` names a protocol version that the server does not support. Which code does
      it send?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning#protocol-version-negotiation
    code: -32022
    why: Its `data` lists the supported versions, so that the client can try again.

  - id: header
    kind: code
    revision: 2026-07-28
    ask:
      "A POST has the header `Mcp-Name: read_note`, and its body calls the tool `empty_bin`. Which
      code does the server send?"
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http#server-validation
    code: -32020
    why: A gateway may have allowed the call by its header, so the two must agree. The status is 400.

  - id: private
    kind: single
    revision: 2026-07-28
    ask:
      A list result has a `ttlMs` of 60000 and the `cacheScope` `private`. What may a gateway do with
      it?
    see: https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/caching#cache-scope-field
    options:
      - right: Reuse it for a minute, under the same authorization
        why: Private entries stay within one authorization context.
      - wrong: Reuse it for a minute, for any caller
        why: That is what `public` allows.
      - wrong: "Nothing: private results may not be stored"
        why: They may be cached, but not shared.
      - wrong: Reuse it until the connection closes
        why: Freshness depends on time, not on the connection.

  - id: listen
    kind: order
    revision: 2026-07-28
    ask: A client is notified of one change to the tools, and later the server ends the subscription
      gracefully. Put the messages in order.
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions
    steps:
      - step: The `subscriptions/listen` request
        why: It names the kinds of notification that are wanted.
      - step: "`notifications/subscriptions/acknowledged`"
        why: It must come first, and says which kinds were accepted.
      - step: "`notifications/tools/list_changed`"
        why: It carries the listen request's id as its `subscriptionId`.
      - step: The response to `subscriptions/listen`
        why: The request stays unanswered for as long as the subscription lasts.

  - id: transcript
    kind: generated
    conversation: stateless

  - id: listen-transcript
    kind: generated
    conversation: listening
