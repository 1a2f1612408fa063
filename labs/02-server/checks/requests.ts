import {
  type Action,
  brief,
  checkGroup,
  exactly,
  jsonRpc,
  legacy,
  show,
  someError,
  type Tester,
} from "../../../grader/author.ts";
import { newServer } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

/** Calls the student's `respond` with work that ends like this. */
export async function responds(t: Tester, id: string | number, action: Action, expected: object) {
  t.note(`respond(${show(id)}, work), with async work that ends so: ${show(action)}`);
  const response = t.read(await t.harness<typeof Harness>().respondTo(id, action)).value;
  t.match(response, { id, ...expected }, "What respond gave");
}

export const requests = checkGroup({ points: 2, about: "A1 handle" }, [
  {
    id: "respond",
    title: "respond turns a result or an exception into a response",
    category: "error-codes",
    points: 1,
    about: "A1 respond",
    rule: brief("`respond` waits for the work, and lets nothing that it throws escape."),
    nudge:
      "Start in session.ts, with `respond`. What happens if `work` returns a promise that rejects?",
    outline:
      "Inside a `try`, await `work()` and return okResponse(id, result). In the `catch`, return an errorResponse: with the error's code, message and data if it is an RpcError, and with InternalError if not.",
    async run(t) {
      const [returns, refuses] = [{ text: t.random.text() }, someError(t)];
      await responds(t, t.random.int(1, 999), { returns }, { result: exactly(returns) });
      await responds(t, t.random.name(), { refuses }, { error: refuses });
      await responds(t, t.random.name(), { throws: t.random.text() }, { error: { code: -32603 } });
    },
  },
  {
    id: "ping",
    title: "ping gets an empty result, even before initialize",
    category: "lifecycle",
    rule: legacy("basic/utilities/ping#behavior-requirements", "A ping is answered with {}."),
    nudge: "Which messages need a response, and which function builds one?",
    outline:
      "If `isRequest(message)`, return respond(message.id, work). The work gives {} for ping, this.initialize(params ?? {}) for initialize, and this.serve(message, extras) for the rest. On notifications/initialized, set `this.ready` if `this.client` is set. For anything but a request, return undefined.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      await wire.gives("ping", undefined, exactly({}));
      await wire.gives("ping", { _meta: { trace: t.random.name() } }, exactly({}));
    },
  },
  {
    id: "ids",
    title: 'Requests with the ids 0, "" and "7" are answered under them',
    category: "wire-fidelity",
    rule: legacy("basic/index#result-responses", "A response has the same id as its request."),
    nudge: "A request is a message that has an id, whatever that id's value is.",
    outline: "Tell requests apart with `isRequest`, and pass message.id on untouched.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      for (const id of [0, "", String(t.random.int(1, 99))])
        await wire.result("ping", undefined, id);
    },
  },
  {
    id: "notification-silence",
    title: "A notification gets no reply",
    category: "lifecycle",
    rule: legacy("basic/index#notifications", "The receiver of a notification must not respond."),
    nudge: "That holds for notifications that you have never heard of, too.",
    outline: "`handle` resolves with undefined for everything that is not a request.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      await t.transcript.routine(() => wire.result("ping"));
      const unknown = `notifications/${t.random.name()}`;
      for (const method of ["notifications/initialized", unknown, "ping"]) {
        wire.notify(method);
        await t.settle();
        const [, reply] = wire.heard;
        t.assert(
          !reply,
          "Your server answered a message that has no id. It must send nothing back.",
          reply,
        );
      }
    },
  },
  {
    id: "response-silence",
    title: "An unexpected response gets no reply",
    category: "wire-fidelity",
    points: 1,
    rule: jsonRpc("response_object", "Only a request is answered."),
    nudge: "A response has an id too. If both sides answered responses, they would never stop.",
    outline: "Answer only when `isRequest(message)` holds.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      const id = t.random.name();
      wire.never({ id }, "Your server answered a response.");
      wire.reply({ id }, {});
      wire.refuse({ id }, -32601, t.random.text());
      await wire.result("ping");
    },
  },
]);
