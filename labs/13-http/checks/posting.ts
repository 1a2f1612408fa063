import {
  asEvent,
  brief,
  checkGroup,
  containing,
  EVENT_STREAM,
  exactly,
  JSON_TYPE,
  legacy,
  show,
} from "../../../grader/author.ts";
import { startClient } from "./client.ts";
import type * as Harness from "./harness.ts";
import { RESUMING } from "./lifetime.ts";
import {
  answerTo,
  bytesOf,
  call,
  errorFor,
  log,
  notification,
  request,
  toolAnswer,
} from "./messages.ts";
import { SENDING } from "./replies.ts";

/** Cuts around every line break, and within every character of several bytes. */
function inSmallChunks(text: string): Buffer[] {
  return text
    .split(/([^ -~]+|:)/)
    .flatMap((part, at) => (at % 2 ? bytesOf(part) : Buffer.from(part)))
    .filter(({ length }) => length > 0);
}

export const posting = checkGroup({ category: "transport" }, [
  {
    id: "post",
    title: "Each message is a POST that accepts both forms of reply",
    points: 3,
    about: "9 post",
    rule: legacy(SENDING, "Accept lists both application/json and text/event-stream."),
    nudge: "Four places have this label: post, readReply, send and receive.",
    outline:
      "In post, call options.fetch with the method POST, the message as JSON, the signal, and options.headers plus Content-Type and an Accept that lists both types. In readReply, parse(await reply.text()) and yield the message. In send, await this.deliver. In receive, loop over follow(reply, source), give each message to this.receiver, and return after the response with the request's id.",
    async run(t) {
      const { send, delivered } = await startClient(t);
      const posted = await send(call(t));
      for (const type of [JSON_TYPE, EVENT_STREAM]) {
        posted.expectHeader("Accept", containing(type), "the POST");
      }
      posted.expectHeader("Content-Type", containing(JSON_TYPE), "the POST");
      t.about = "9 receive";
      const answer = toolAnswer(t, posted.given);
      posted.json(answer);
      await posted.sent();
      t.match(delivered, exactly([answer]), "What the receiver got");

      const doomed = await send({ ...call(t), id: 0 });
      const refusal = errorFor(t, doomed.given);
      t.note("an error is a response too, and 0 is an id");
      doomed.json(refusal);
      await doomed.sent();
      t.match(delivered.at(-1), refusal, "After an error response, what the receiver last got");

      const told = await send(notification(`notifications/${t.random.name()}`));
      told.respond(202);
      await told.sent();
    },
  },
  {
    id: "http-errors",
    title: "A reply without the response fails the send",
    category: "error-codes",
    points: 3,
    about: "9 post",
    rule: brief("An error status is an HttpFailure, and no call is left waiting for ever."),
    nudge: "If send resolves, who will ever tell the caller that no answer is coming?",
    outline:
      "fetch does not reject for an error status, so in post, throw await HttpFailure.from(reply) unless reply.ok. In readReply, throw unless parsed.ok. In receive, throw after the loop.",
    async run(t) {
      const { send, transport } = await startClient(t);
      const good = await send(call(t));
      good.json(toolAnswer(t, good.given));
      await good.sent();

      const told = notification("notifications/roots/list_changed");
      for (const [status, message] of [
        [400, told],
        [401, call(t)],
        [500, call(t)],
      ] as const) {
        const refused = await send(message);
        refused.respond(status, t.random.text());
        const error = await t.rejection(refused.sending, `A send that gets HTTP ${status}`);
        t.match(error.name, "HttpFailure", `The name of the error for HTTP ${status}`);
      }
      for (const status of [400, 404]) {
        const refused = await send(call(t), transport.sendForFailure);
        const body = JSON.stringify(errorFor(t, refused.given));
        refused.respond(status, body, { "content-type": JSON_TYPE });
        const failure = { status, error: { code: -32602 } };
        t.match(
          await refused.sent(),
          failure,
          `For HTTP ${status} with a JSON-RPC error, the HttpFailure`,
        );
      }
      t.about = "9 readReply";
      const page = await send(call(t));
      page.respond(200, "<h1>Welcome to the hotel's network</h1>", { "content-type": "text/html" });
      await t.rejection(page.sending, "A call that gets a web page");
      for (const body of [t.random.text(), "", "{}"]) {
        const read = t.harness<typeof Harness>().readAll(body, JSON_TYPE);
        await t.rejection(read, `readReply, given the body ${show(body)}, which is no message,`);
      }
      t.about = "9 receive";
      const accepted = await send(call(t));
      accepted.respond(202);
      await t.rejection(accepted.sending, "A call that gets 202 and no body");
      const astray = await send(call(t));
      astray.json(toolAnswer(t, call(t)));
      await t.rejection(astray.sending, "A call that gets only the response to another id");
    },
  },
  {
    id: "abort",
    title: "The caller's signal aborts the HTTP request",
    points: 1,
    about: "9 post",
    rule: brief("The caller's signal goes to fetch."),
    nudge: "Follow options.signal from send down to fetch.",
    outline: "Pass options?.signal to this.deliver, and put signal in the init of fetch.",
    async run(t) {
      const { send, transport } = await startClient(t);
      const posted = await send(call(t), transport.sendWithSignal);
      const told = await send(
        notification("notifications/roots/list_changed"),
        transport.sendWithSignal,
      );
      t.note("the caller gives up");
      await transport.giveUp();
      t.assert(
        (await posted.isAborted()) && (await told.isAborted()),
        "The caller's signal fired, but the fetch was not aborted.",
      );
    },
  },
  {
    id: "split-events",
    title: "Events are read whole, however they are split into chunks",
    points: 3,
    about: "10",
    rule: legacy(SENDING, "A client reads a reply that is an event stream as well as one in JSON."),
    nudge:
      "A chunk may hold several events, part of one, or part of a character. And not every event is a message.",
    outline:
      "In readReply, yield* readEvents(reply.body, bookmark) for an EVENT_STREAM. There, loop with for await over body.pipeThrough(new TextDecoderStream()).pipeThrough(eventParser(bookmark)). Parse each event's data, and yield the message if there is one.",
    async run(t) {
      const { send, delivered } = await startClient(t);
      for (const cut of [(text: string) => [text], inSmallChunks]) {
        const posted = await send(call(t));
        const messages = [log(t), log(t), toolAnswer(t, posted.given)] as const;
        const lines = JSON.stringify(messages[1], null, 1).split("\n");
        const text = [
          ": a comment\n\ndata:\n\n",
          'data: not JSON\n\ndata: null\n\ndata: {"no":"message"}\n\n',
          `event: message\r\n${asEvent(messages[0]).replaceAll("\n", "\r\n")}`,
          `${lines.map((line) => `data:${line}\n`).join("")}\n`,
          asEvent(messages[2]),
        ].join("");
        const chunks = cut(text);
        t.note(
          `a comment, four events that are no messages, and three messages follow, in ${chunks.length} chunk(s)`,
        );
        posted.stream([...messages], chunks);
        posted.end();
        await posted.sent();
        t.match(delivered.splice(0), exactly(messages), "What the receiver got");
      }
      t.about = "9 receive";
      const cut = await send(call(t));
      cut.stream([log(t)]);
      cut.end();
      await t.rejection(cut.sending, "A call whose stream ends without the response");
    },
  },
  {
    id: "live-events",
    title: "A message is delivered while its stream is still open",
    points: 2,
    about: "9 readReply",
    rule: legacy(SENDING, "The server may send requests on a stream before the response."),
    nudge: "This server ends the stream only when its question has been answered.",
    outline: "Hand on each message inside the loop. Return at a response with the request's id.",
    async run(t) {
      const { send, delivered } = await startClient(t);
      const posted = await send(call(t));
      // Each side numbers its own requests, so this id may well be the call's.
      const question = { ...request(t, "ping"), id: posted.given.id };
      posted.stream([question]);
      await t.settle();
      t.match(delivered, [question], "What the receiver has got while the stream is open");
      const answered = await send(answerTo(question, {}));
      answered.respond(202);
      await answered.sent();

      const answer = toolAnswer(t, posted.given);
      posted.more([answer]);
      await t.until(posted.sending, "send to finish after the response, on a stream left open");
      t.match(delivered, [question, answer], "What the receiver got");
    },
  },
  {
    id: "resume",
    title: "A broken stream is resumed from its last event",
    points: 2,
    about: "10",
    rule: legacy(RESUMING, "A client waits for retry, then sends GET with Last-Event-ID."),
    nudge: "resume.ts does the work, if your code keeps the bookmark up to date.",
    outline:
      "Pass the bookmark to readEvents and eventParser. If an event has an id, set bookmark.lastEventId before you look at its data, so that a skipped event counts too.",
    async run(t) {
      const { send, next, delivered, transport, expectNoMore } = await startClient(t);
      const [id, retryMs, line] = [t.random.name(), t.random.int(3, 9) * 1000, log(t)];
      const earlier = log(t);
      const posted = await send(call(t));
      posted.stream(
        [earlier, line],
        [
          `id: ${t.random.name()}\n${asEvent(earlier)}`,
          `id: ${id}\nretry: ${retryMs}\ndata:\n\n`,
          asEvent(line),
        ],
      );
      t.note(`the stream ends, after an empty event with the id ${id} and retry: ${retryMs}`);
      posted.end();
      await t.settle();
      await transport.advance(retryMs - 1);
      await expectNoMore(`It should wait ${retryMs} ms first.`);
      await transport.advance(1);
      const resumed = await next("GET", "a request for the rest of the stream", posted.sending);
      resumed.expectHeader("Last-Event-ID", id, "the GET");
      const answer = toolAnswer(t, posted.given);
      resumed.stream([answer]);
      await posted.sent();
      t.match(delivered, [earlier, line, answer], "What the receiver got");
    },
  },
]);
