# The key of the final assessment. A class handout leaves this file out.
format: 1
answers:
  final-01:
    answer: d
    why:
      a: No server sees the conversation.
      b: A model makes no connections.
      c: Servers have no connection to each other.
      d: Only the host talks to both, each through its own client.

  final-02:
    answer: a
    why:
      a: The host has the user, so consent is its duty.
      b: The server does that.
      c: The server chooses that.
      d: The server that receives the token does that.

  final-03:
    answer: b
    why:
      a: That is the number of hosts.
      b: Each of the 40 hosts makes one client for each of its two servers.
      c: That is the number in one editor.
      d: That is the number of servers.

  final-04:
    answer: c d a b
    why:
      a: It has learned from the result what to try.
      b: That is the result of the second call.
      c: The host has sent the first call as the model wrote it.
      d: A result goes back to the model even when the tool failed.

  final-05:
    answer: c
    why:
      a: A server returns results. The model writes the answer.
      b: A client lasts for many questions.
      c: The model enters a second time, to turn the result into an answer.
      d: The server needs only the arguments.

  final-06:
    answer: a
    why:
      a: Both results go back in one request.
      b: Each tool takes its own call.
      c: Calls from one reply are answered together.
      d: The model has to be asked again to read the results.

  final-07:
    answer: b
    why:
      a: The application would still be the one to read it.
      b: Tools are what the model chooses. The same data may come both ways.
      c: That waits for the user to pick it.
      d: That tells the client of changes. It gives the model no way to ask.

  final-08:
    answer: b c
    why:
      a: It takes a `uri`.
      b: A prompt has a name.
      c: A tool has a name.
      d: It has no target.

  final-09:
    answer: c
    why:
      a: That asks the host's model for text.
      b: That waits for the user to pick it.
      c: The application decides to include it.
      d: That waits for the model to ask.

  final-10:
    answer: d
    why:
      a: That takes `listChanged`.
      b: The empty object holds flags, not items.
      c: The list may be empty.
      d: The key's presence declares the feature.

  final-11:
    answer: a
    why:
      a: "`subscribe` is about the single resources that a client names."
      b: That takes `listChanged` under `resources`.
      c: That takes `listChanged` under `tools`.
      d: There is no such notification.

  final-12:
    answer: e
    why:
      a: It has a version, capabilities and a name.
      b: An empty object is a valid way to declare tools.
      c: It completes the handshake, and rightly has no id.
      d: "`ping` needs no params and no capability."
      e: A server that sends log messages must declare `logging`.
      f: An empty result is the right answer, and other messages may come before it.

  final-13:
    answer: a c
    why:
      a: Writes mean nothing. Only the newline ends a message.
      b: That line is no message, and only messages may go there.
      c: The reader splits at newlines, however the bytes arrive.
      d: A message must be one line.

  final-14:
    answer: c
    why:
      a: That is the rule of 2026-07-28.
      b: A session outlives its connections.
      c: A broken connection is no cancellation here, and the client may resume the stream.
      d: The tool would do its work twice.

  final-15:
    answer: b
    why:
      a: Streams can no longer be resumed.
      b: The request in flight is lost.
      c: That describes the server.
      d: That carries only the notifications that were subscribed to.

  final-16:
    answer: -32602
    why: Only tools have `isError`. For a prompt, a missing argument is a bad parameter.

  final-17:
    answer: -32601
    why: On the wire the method is `resources/read`. The server never gets as far as the URI.

  final-18:
    answer: d
    why:
      a: A prompt has no `isError`, so this is a protocol error.
      b: A resource has no `isError`, so this is a protocol error.
      c: The request is malformed, and reaches no tool.
      d: The tool refuses with `isError`, so that the model can correct the date.

  final-19:
    answer: -32600
    why: It parses and the method exists, but with a null id it is neither a request nor a notification.

  final-20:
    answer: a d
    why:
      a: A form can offer a choice.
      b: A form is flat, and cannot hold a list of objects.
      c: Payment details must go by URL mode.
      d: It is a plain value and no secret.

  final-21:
    answer: d a b c
    why:
      a: It ends the first call.
      b: It is a new request, with a new id.
      c: The tool has done its work.
      d: The client does not yet know of the question.

  final-22:
    answer: d
    why:
      a: The server gets the reply to its own messages.
      b: The model writes it.
      c: The key stays in the host.
      d: The host lends its model to text that it does not control.

  final-23:
    answer: a
    why:
      a: The model only asks. The host decides whether a call is made.
      b: The arguments are well formed.
      c: The orders came through a proper channel.
      d: Roots are advice about folders.

  final-24:
    answer: a b d
    why:
      a: It runs with the user's rights, and needs no call.
      b: Those requests do not pass through the host.
      c: A model can only ask. The host makes the calls.
      d: One host's consent does nothing to protect the server.

  final-25:
    answer: b
    why:
      a: It is an opaque string.
      b: State that affects what the server does needs integrity protection.
      c: The client must send it back.
      d: Any instance could, and so could anyone else.

  final-26:
    answer: c
    why:
      a: That gets 403.
      b: That gets 403.
      c: An expired token is no valid token.
      d: Where there are sessions, that gets 404.

  final-27:
    answer: a
    why:
      a: Nothing may be inferred from earlier requests.
      b: That field is about cached results.
      c: A connection carries no state.
      d: It is still there.

  final-28:
    answer: -32602
    why: The capabilities are a required field of every request, even when empty. -32021 is for a request that has the field, but lacks a capability that the work needs.

  final-29:
    answer: b
    why:
      a: It is gone, and never covered tools.
      b: Notifications go only to clients that ask for it.
      c: The endpoint takes only POST.
      d: There is no handshake.

  final-30:
    answer: c
    why:
      a: Some legacy servers say nothing to a method that they do not know.
      b: A modern server must answer the probe.
      c: Silence marks a legacy server.
      d: That is for a server that has answered with a list of versions.
