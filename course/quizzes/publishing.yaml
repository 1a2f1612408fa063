format: 1
topic: publishing
questions:
  - id: what-the-registry-holds
    kind: single
    ask: You publish a local server to the MCP Registry. What does the registry then hold?
    options:
      - right: An entry that says where the package is
        why: The code stays on npm, or wherever the entry points. So the package is published first.
      - wrong: A copy of the package's tarball
        why: It hosts no code.
      - wrong: A running instance that hosts can connect to
        why: It runs nothing. A server that you host yourself is listed by its URL.
      - wrong: The tools that it got from `tools/list`
        why: It never starts the server.

  - id: leaked-key
    kind: single
    ask: Version 1.0.0 went to npm an hour ago with your `.env` inside. What makes the key safe again?
    options:
      - right: Replacing the key with a new one
        why: Anyone may have downloaded it by now. Only a key that no longer works is harmless.
      - wrong: Publishing 1.0.1 with a `files` list
        why: That stops the next leak. Version 1.0.0 can still be downloaded.
      - wrong: Unpublishing 1.0.0
        why: Mirrors and earlier downloads keep their copies.
      - wrong: Marking the variable `isSecret` in `server.json`
        why: That tells a host how to ask for a user's key. It hides no file.

  - id: ownership
    kind: multiple
    ask: You publish `io.github.ana/notes`, which points at an npm package. What does the registry demand?
    options:
      - right: That your login owns `io.github.ana/`
        why: The first part of the name belongs to that GitHub account.
      - right: That the package's `mcpName` is `io.github.ana/notes`
        why: Otherwise anyone could list someone else's package as theirs.
      - right: That the version is exact
        why: Ranges and `latest` are refused.
      - wrong: That the package is called `notes`
        why: The entry's `identifier` may name any package.
      - wrong: That the server passes the conformance suite
        why: The registry does not run the server.

  - id: secret-setting
    kind: single
    ask: A bundled server needs each user's API key. How should the key reach it?
    options:
      - right: From a `sensitive` option, through `mcp_config.env`
        why: The host masks and stores the answer, and only the server's process gets it.
      - wrong: From a `sensitive` option, through `mcp_config.args`
        why: Other programs on the machine can read a process's arguments.
      - wrong: From a `.env` file that travels inside the bundle
        why: Every user would get the same key, and could read it.
      - wrong: From the user's shell, whose variables the server inherits
        why: A host passes on few variables, and a desktop host is not started from a shell.
