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
    answer: c a d b
    why:
      a: That is its first entrance.
      b: That is its second entrance.
      c: The host needs definitions to offer.
      d: The host has sent the call.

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
      a: That is a question in the middle of a call.
      b: The user starts it, and it supplies the messages.
      c: The model would decide when to use it.
      d: That is data for the application to attach.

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
      a: A cursor means that there may be more.
      b: The list has not ended.
      c: A cursor is opaque, and goes back unchanged.
      d: No page size is promised.

  final-12:
    answer: e
    why:
      a: It has a version, capabilities and a name.
      b: An empty object is a valid way to declare tools.
      c: It completes the handshake, and rightly has no id.
      d: "`ping` needs no params and no capability."
      e: The server did not declare `listChanged`, and may use only what was negotiated.
      f: An empty result is the right answer, and other messages may come before it.

  final-13:
    answer: a c
    why:
      a: Only messages may go there.
      b: stderr may hold anything.
      c: A message must be one line.
      d: Chunks mean nothing. Newlines separate messages.

  final-14:
    answer: c
    why:
      a: That is about tokens, not sessions.
      b: That is for a request that lacks a required session id.
      c: It tells the client to initialize again.
      d: That refuses an HTTP method.

  final-15:
    answer: b
    why:
      a: Streams can no longer be resumed.
      b: The request in flight is lost.
      c: That describes the server.
      d: That carries only the news that was subscribed to.

  final-16:
    answer: -32601
    why: It has no such method.

  final-17:
    answer: -32602
    why: This revision treats it as a bad parameter, and forbids the old -32002.

  final-18:
    answer: d
    why:
      a: The transport did its job.
      b: The request is a valid one.
      c: The host would take it for a success.
      d: The model can read that, and correct the date.

  final-19:
    answer: -32600
    why: It parses, but is no valid request.

  final-20:
    answer: a d
    why:
      a: A form can offer a choice.
      b: Secrets must go by URL mode.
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
      a: An expired token gets 401.
      b: Anyone can write the claims.
      c: The token must never be sent onward.
      d: A token for another audience must be refused.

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
      a: That is for a malformed request.
      b: The endpoint exists.
      c: The challenge can name the scope to ask for.
      d: That is for a missing or invalid token.

  final-27:
    answer: a
    why:
      a: Nothing may be inferred from earlier requests.
      b: That field is about cached results.
      c: A connection carries no state.
      d: It is still there.

  final-28:
    answer: -32020
    why: A required header that is missing is treated like one that differs from the body.

  final-29:
    answer: b
    why:
      a: It is gone, and never covered tools.
      b: News goes only to clients that ask for it.
      c: The endpoint takes only POST.
      d: There is no handshake.

  final-30:
    answer: c
    why:
      a: That would be HTTP 401.
      b: A legacy server does not know that code.
      c: Only a modern server sends that code, so the client does not fall back.
      d: Every modern server has it.
