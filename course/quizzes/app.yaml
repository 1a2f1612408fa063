format: 1
topic: app
questions:
  - id: who-enforces
    kind: single
    ask: A tool has the visibility `["app"]`. What keeps the model from calling it?
    see: https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#visibility
    options:
      - right: The host, which leaves it out of the model's tools
        why: The field is a request to the host. A host that does not know MCP Apps ignores it.
      - wrong: The SDK, which refuses calls that come from the model
        why: A `tools/call` looks the same whoever caused it, so the server cannot tell.
      - wrong: The server, which leaves it out of `tools/list`
        why: It is listed. That is where the host reads its visibility.
      - wrong: The frame, which alone holds a key for the tool
        why: A view has no key and no connection to the server. It asks the host.

  - id: blocked-picture
    kind: single
    ask: A view's `<img>` from `https://cdn.example.com` stays empty in every host. What mends that?
    see: https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#ui-resource-format
    options:
      - right: The origin in `resourceDomains`, in the `_meta` of the resource's contents
        why: The host builds the frame's policy from what `resources/read` gives.
      - wrong: The origin in `connectDomains`, in the `_meta` of the resource's contents
        why: That allows `fetch` and WebSocket, and no pictures.
      - wrong: The origin in `resourceDomains`, in the `_meta` of the tool's definition
        why: A tool only names its view. The policy belongs to the resource.
      - wrong: The origin in a `<meta>` element with a policy, in the view's own HTML
        why: A page can add limits to the host's policy, but it cannot lift any.

  - id: markup-in-label
    kind: single
    ask: A view puts other people's text into `innerHTML`. Its frame is sandboxed and has no network. What can go wrong?
    options:
      - right: The text can run a script that calls the server's tools
        why: The policy allows inline scripts, and the host cannot tell that call from a click.
      - wrong: Nothing, since the default policy blocks inline scripts
        why: It allows them. The view's own script is one.
      - wrong: The text can run a script that reads the host's cookies
        why: The frame has another origin than the host, so it cannot.
      - wrong: Only the layout, since `innerHTML` never runs a script
        why: It runs no `<script>` element, but it does run handlers such as `onerror`.

  - id: after-the-click
    kind: single
    ask: The user clicks in a view, which calls a tool. How does the view let the model know, without starting a new turn?
    see: https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#requests-view--host
    options:
      - right: It sends `ui/update-model-context`
        why: The host keeps the latest update, and gives it to the model in a later turn.
      - wrong: It sends `ui/message`
        why: That adds a message to the chat, which the model then answers.
      - wrong: It sends `notifications/message`
        why: That is a line for the host's log.
      - wrong: It need not, since the model sees every tool result
        why: The result of a view's call goes to the view.
