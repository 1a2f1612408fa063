// What the server starts: its own requests, and the end of the connection.

import {
  anyNumber,
  anyString,
  brief,
  type Check,
  checkGroup,
  containing,
  exactly,
  handled,
  jsonRpc,
  legacy,
  oneOf,
  someError,
} from "../../../grader/author.ts";
import { newClient } from "./fixtures.ts";

export const serverRequests = checkGroup({ points: 2, about: "6" }, [
  {
    id: "answers-ping",
    title: "A ping from the server is answered, even under an id in use",
    category: "lifecycle",
    rule: legacy(
      "basic/utilities/ping#behavior-requirements",
      "Either side may ping, and gets {}.",
    ),
    nudge: "Each side numbers its own requests, so the same id may be in use in both directions.",
    outline:
      "Return respond(id, work). The work gives {} for ping. For another method, it calls the handler in `this.answers` with the params, or throws MethodNotFound if there is none.",
    async run(t) {
      const { client, wire } = await newClient(t);
      const [method, result] = [t.random.name(), { text: t.random.text() }];
      const call = client.request(method);
      const request = await wire.expect(method);
      const { id } = t.match(request, { id: oneOf(anyString, anyNumber) }, "The request");
      t.match(await wire.result("ping", undefined, id), exactly({}), "The result of ping");
      wire.reply(request, result);
      t.match(await call, result, "What the call returned");
    },
  },
  {
    id: "answers-table",
    title: "Other requests from the server run their handler, or are -32601",
    category: "error-codes",
    rule: jsonRpc("response_object", "Every request gets a response, which may be an error."),
    nudge: "A server whose request is ignored waits for ever.",
    outline:
      "Look the method up in `this.answers`, and call it with the params or {}. Else MethodNotFound.",
    async run(t) {
      const [echo, refuse, crash] = [t.random.name(), t.random.name(), t.random.name()];
      const refuses = someError(t);
      const { wire } = await newClient(t, {
        [echo]: (params) => ({ returns: { params } }),
        [refuse]: () => ({ refuses }),
        [crash]: () => ({ throws: t.random.text() }),
      });
      const params = { text: t.random.text(), _meta: { progressToken: 0 } };
      await wire.gives(echo, params, exactly({ params }));
      t.match(await wire.result(echo), { params: exactly({}) }, "What the handler was given");
      t.match(await wire.error(refuse, {}, refuses.code), refuses, "The error");
      await wire.error(crash, {}, -32603);
      await wire.error("sampling/createMessage", { messages: [], maxTokens: 1 }, -32601);
    },
  },
]);

export const closing: Check[] = [
  {
    id: "close-fails-pending",
    title: "When the transport closes, every pending call fails",
    category: "lifecycle",
    points: 3,
    about: "7",
    rule: brief("Pending calls are rejected with the reason for the close."),
    nudge: "Who is still in `this.pending`?",
    outline:
      "Set `this.ended`. For each id in `this.pending`, take the waiter and reject it with the reason. At the top of `request`, throw `this.ended` if it is set.",
    async run(t) {
      const { client, wire } = await newClient(t);
      const methods = [t.random.name(), t.random.name(), t.random.name()];
      const reason = t.random.text();
      const failures = methods.map((method) =>
        handled(t.rejection(client.request(method), "A pending call")),
      );
      await Promise.all(methods.map((method) => wire.expect(method)));
      t.note(`the transport closes: "${reason}"`);
      await client.disconnect(reason);
      for (const failure of failures)
        t.match(await failure, { message: containing(reason) }, "The exception");
    },
  },
  {
    id: "after-close",
    title: "A call after the close fails at once, and sends nothing",
    category: "lifecycle",
    points: 1,
    about: "2 request",
    rule: brief("Once the connection has ended, `request` throws."),
    nudge: "`end` runs once. A later call would wait for ever.",
    outline: "Set `this.ended` in `end`, and throw it at the top of `request`.",
    async run(t) {
      const { client, wire, answered } = await newClient(t);
      const [early, late] = [t.random.name(), t.random.name()];
      await answered(client.request(early), early, { text: t.random.text() });
      t.note("the transport closes");
      const reason = t.random.text();
      await client.disconnect(reason);
      wire.never({ method: late }, "Your client sent a request after the close.");
      for (const what of ["A call after the close", "A second call after the close"]) {
        const error = await t.rejection(client.request(late), what);
        t.match(error, { message: containing(reason) }, "The exception");
      }
    },
  },
];
