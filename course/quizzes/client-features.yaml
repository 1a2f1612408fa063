format: 1
topic: client-features
questions:
  - id: secret
    kind: single
    ask: A tool needs the user's API key for another service. How may the server ask for it?
    see: https://modelcontextprotocol.io/specification/2026-07-28/client/elicitation#user-interaction-model
    options:
      - right: By elicitation in URL mode
        why: The key is typed into a web page, and never passes through the host.
      - wrong: By a form with one string field
        why: Secrets must not be requested in a form.
      - wrong: By sampling, so that the model asks
        why: The key would pass through the host and the model.
      - wrong: By reading it from a root
        why: Roots name folders. They are no way to ask the user for anything.

  - id: deprecated
    kind: multiple
    revision: 2026-07-28
    ask: Which client features are deprecated?
    see: https://modelcontextprotocol.io/specification/2026-07-28/deprecated
    options:
      - right: Sampling
        why: Servers are advised to call a model API themselves.
      - right: Roots
        why: Paths are better passed as arguments or configuration.
      - wrong: Elicitation
        why: It is current, though it now travels inside a result.
      - right: Logging
        why: Servers are advised to log to stderr, or to use OpenTelemetry.

  - id: roots
    kind: single
    ask: A client lists one root, `file:///work/site`. What stops a local server from reading
      `/work/secrets`?
    see: https://modelcontextprotocol.io/specification/2026-07-28/client/roots
    options:
      - right: Nothing in the protocol
        why: Roots are advice. Confinement is the operating system's job.
      - wrong: The client, which checks each file access
        why: The server opens files itself. The client never sees that happen.
      - wrong: The transport, which filters paths
        why: A transport carries messages and knows nothing of files.
      - wrong: The SDK's sandbox
        why: An SDK is a library in the server's own process, and confines nothing.

  - id: sampling-model
    kind: single
    ask: A server asks for sampling. Who has the last word on which model is used?
    options:
      - right: The host
        why: It has the access and pays the bill. The server can only state preferences.
      - wrong: The server
        why: Its model preferences are hints.
      - wrong: The tool's schema
        why: A schema describes arguments.
      - wrong: The specification
        why: It names no model.
