format: 1
topic: ship
questions:
  - id: silent-fallback
    kind: single
    ask:
      A test joins `server.connect` to one end of an in-memory pair, and a client in the mode `auto`
      to the other. It passes. Which revision has it tested?
    options:
      - right: Only 2025-11-25
        why: The server speaks only that, and `auto` falls back in silence. Use `serveStdio`, and pin the revision.
      - wrong: Only 2026-07-28
        why: The client tries that first, but this server does not speak it.
      - wrong: Both, one after the other
        why: One connection speaks one revision.
      - wrong: Neither
        why: In memory there are no bytes, but the messages are those of a revision.

  - id: extra-key
    kind: single
    ask:
      A tool returns a key that its `outputSchema` forbids. Your test only calls the tool, and passes.
      What would make the SDK's client object?
    options:
      - right: Calling `listTools` before the call
        why: The client checks a result only against a schema that it has seen.
      - wrong: Pinning the revision 2026-07-28
        why: Neither revision sends the schema with the result.
      - wrong: Using stdio in place of the in-memory pair
        why: The transport checks no schema.
      - wrong: Nothing, since the server removes the key
        why: The SDK's server accepts the result, and sends it with the key.

  - id: exits-at-once
    kind: single
    ask:
      "`node dist/cli.js` serves. Installed and started by its `bin`, the same file exits at once, with
      status 0 and no output. What is the likely cause?"
    options:
      - right: It compares `process.argv[1]` with its own path
        why: The command is a link, so the two differ, and the code that serves never runs.
      - wrong: Its data file is missing from `files`
        why: Reading it would throw, with a message and another status.
      - wrong: It has no `#!/usr/bin/env node` line at the top of the file
        why: A shell would try to run it, and print errors.
      - wrong: "`package.json` has no `mcpName`"
        why: Only the registry reads that.

  - id: validate-passes
    kind: multiple
    ask: Which of these faults in a manifest does `mcpb validate` let pass?
    options:
      - right: An `entry_point` that does not exist
        why: It checks the manifest's form. Only unpacking and running shows this.
      - right: A tool that the server does not have
        why: It never starts the server.
      - right: A `${user_config.KEY}` that is not declared
        why: To the validator that is just a string. The server then gets that very text.
      - wrong: A misspelt key at the top level
        why: Unknown keys are refused.
      - wrong: No `author`
        why: That field is required.
