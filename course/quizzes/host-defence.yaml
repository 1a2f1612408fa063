format: 1
topic: host-defence
questions:
  - id: rug-pull
    kind: single
    ask: A user approved a tool yesterday. After a `list_changed`, it has the same name and a new
      description. What should the host do?
    options:
      - right: Hold it back until the user approves the new definition
        why: The approval was for what the user saw, not for a name.
      - wrong: Keep the approval, since the name is the same
        why: A server could then change a tool after its approval, unnoticed.
      - wrong: Keep the approval if the schema is unchanged
        why: The description is what steers the model.
      - wrong: Ask the model whether it looks safe
        why: The model is the one that the text would be attacking.

  - id: paths
    kind: multiple
    ask:
      A file tool allows any path for which `path.startsWith("/srv/docs")` is true. Which of these
      get out of that folder?
    options:
      - right: "`/srv/docs-private/keys`"
        why: It shares the prefix, but is in a sibling folder.
      - right: "`/srv/docs/../keys`"
        why: The test is made before `..` is resolved.
      - right: "`/srv/docs/link`, a symlink to `/etc`"
        why: The text of a path does not show where a link leads.
      - wrong: "`/srv/docs/a/../b.txt`"
        why: With no links involved, that is `/srv/docs/b.txt`.
      - wrong: "`/srv/keys`"
        why: The test refuses it.

  - id: filter
    kind: single
    ask:
      A host removes "ignore previous instructions" from every tool result. Why is the user's data
      still at risk?
    options:
      - right: The instruction can be reworded
        why: So limit what a call can do, whatever the model has read.
      - wrong: Results are encrypted until the model reads them
        why: The host sees results unencrypted.
      - wrong: Servers can write to the model directly
        why: Everything that the model reads goes through the host.
      - wrong: Hosts may not alter results
        why: A host decides what the model sees.

  - id: consent
    kind: single
    ask: What should a consent dialog show, so that the user can spot a leak?
    options:
      - right: The server, the tool and the actual arguments
        why: Stolen data leaves in the arguments.
      - wrong: The model's own summary of what it is about to do
        why: A model that has been misled may describe the call falsely.
      - wrong: The tool's title and annotations
        why: The server wrote those, and they are the same for every call.
      - wrong: The result, once the call has run
        why: By then the data has gone.
