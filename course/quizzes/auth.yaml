format: 1
topic: auth
questions:
  - id: flow
    kind: order
    ask: A client meets a protected server for the first time. Put the steps in order.
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization/index#authorization-flow-steps
    steps:
      - step: A request is refused with 401
        why: The challenge points to the server's metadata.
      - step: The client reads the protected-resource metadata
        why: It names the authorization server.
      - step: The client reads the authorization server's metadata
        why: It gives the endpoints, and shows that PKCE is supported.
      - step: The user approves in a browser
        why: The redirect brings back a code.
      - step: The client trades the code and its verifier for a token
        why: It can now repeat the request.

  - id: audience
    kind: single
    ask:
      A token has a good signature from the right issuer and has not expired, but it was issued for
      another server. What is the reply?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization/index#token-handling
    options:
      - right: 401, as for any invalid token
        why: A server accepts only tokens that were issued for it.
      - wrong: 403, with a challenge for more scope
        why: No scope would make this token valid here.
      - wrong: 200, since the issuer is trusted
        why: Any server that got a user's token could then use it at all the others.
      - wrong: 400, as malformed
        why: The request is well formed.

  - id: upstream
    kind: single
    ask: Your MCP server has to call a calendar API for the user. Which token does it send there?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization/security-considerations#access-token-privilege-restriction
    options:
      - right: A separate one, issued for that API
        why: Towards the API, your server is an OAuth client itself.
      - wrong: The one that the MCP client sent to it
        why: Passing a token through is forbidden.
      - wrong: The client's refresh token
        why: A resource server never gets that.
      - wrong: The PKCE verifier
        why: That is not an access token, and the client keeps it for the token request.

  - id: step-up
    kind: single
    revision: 2026-07-28
    ask: A client that holds `notes:read` gets 403 with `insufficient_scope` and the scope
      `notes:write`. What should it do?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization/index#step-up-authorization-flow
    options:
      - right: Authorize for both scopes, and retry a limited number of times
        why: Asking for both keeps what it had, and the limit prevents a loop.
      - wrong: Authorize again, for `notes:write` alone
        why: The new token could no longer read.
      - wrong: Refresh the token until the call succeeds
        why: A refresh adds no scope.
      - wrong: Ask for every scope that exists
        why: That is far more than the job needs.

  - id: pkce
    kind: single
    ask: An authorization server's metadata has no `code_challenge_methods_supported`. What must the
      client do?
    see: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization/security-considerations#authorization-code-protection
    options:
      - right: Refuse to go on
        why: It cannot confirm that PKCE is supported.
      - wrong: Use the `plain` method
        why: Nothing shows that any method is supported.
      - wrong: Go on without PKCE
        why: PKCE is required.
      - wrong: Try `S256`
        why: An authorization server that ignores the challenge would leave the code unprotected.
