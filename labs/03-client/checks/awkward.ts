import {
  awkwardToolResults,
  brief,
  type Check,
  deferred,
  exactly,
  FALSY_VALUES,
  idsAlike,
  nearMisses,
  someToolResult,
} from "../../../grader/author.ts";
import { newClient, readyClient } from "./fixtures.ts";
import { refusesVersion } from "./handshake.ts";

export const awkward: Check[] = [
  {
    id: "awkward-messages",
    title: "Unusual results, errors and versions are taken as they are",
    category: "wire-fidelity",
    points: 2,
    awkward: true,
    about: "2 settle",
    rule: brief(
      "A call gives its whole result or its whole error. Only a listed version is usable.",
    ),
    nudge: '0, "" and [] are values like any other, and a result may have any key.',
    outline: 'Test `"result" in response` and `HANDSHAKE_VERSIONS.includes`. Use no `||`.',
    async run(t) {
      const { client, wire, transport, answered } = await readyClient(t);
      const name = t.random.name();
      const call = (result: object, args?: Record<string, unknown>) =>
        answered(client.callTool(name, args), "tools/call", result);
      await t.transcript.routine(() => call(someToolResult(t)));

      await t.awkward("a result with keys that a response has too", () =>
        answered(client.request(name), name, { error: { code: 1 }, result: null, id: 0 }),
      );
      await t.awkward("an error whose code, message and data are falsy", async () => {
        for (const { value: data } of FALSY_VALUES) {
          const refused = client.request(name);
          wire.refuse(await wire.expect(name), 0, "", data);
          const error = await t.rejection(refused, "A refused request");
          t.match(error, { name: "RpcError", code: 0, message: "", data }, "The exception");
        }
      });

      t.about = "4 callTool";
      await t.awkward("results with no block, an empty text or optional fields", async () => {
        for (const { value } of awkwardToolResults(t)) await call(value);
      });
      await t.awkward('arguments called "name", "_meta" and "__proto__"', async () => {
        const args = { name: "", arguments: [], _meta: { n: false }, ["__proto__"]: { n: 1 } };
        const params = { name, arguments: exactly(args) };
        t.match(await call(someToolResult(t), args), { params }, "The request");
      });
      await t.awkward("the same call twice at once", async () => {
        const both = [client.callTool(name), client.callTool(name)];
        await t.settle();
        for (const each of both) await answered(each, "tools/call", someToolResult(t));
      });

      t.about = "2 request";
      await t.awkward("a close after a failed send, whose waiter should be gone", async () => {
        await transport.endSendsWith(() => "The pipe is broken");
        await t.rejection(client.request(name), "A request that could not be sent");
        await client.disconnect(t.random.text());
      });

      t.about = "3";
      await t.awkward("a version that is almost a known one, or is missing", async () => {
        for (const version of ["2025-08-01", "2025-11", undefined])
          await refusesVersion(t, version);
      });
    },
  },
  {
    id: "awkward-questions",
    title: "Each request from the server gets its own answer, however unusual",
    category: "error-codes",
    points: 1,
    awkward: true,
    about: "6",
    rule: brief(
      "`ping` gives {}. Another method runs the handler of just that name, or is -32601.",
    ),
    nudge: "Do you change the id or the method, or keep anything from one request to the next?",
    outline:
      'respond(id, work), where the work tests `method === "ping"`, then `this.answers.get`.',
    async run(t) {
      const [slow, quick, gate] = [t.random.name(), t.random.name(), deferred()];
      const returns = { text: t.random.text() };
      const { wire } = await newClient(t, {
        [slow]: (params) => gate.value.then(() => ({ returns: { params } })),
        [quick]: () => ({ returns }),
        ping: () => ({ returns }),
      });
      await t.transcript.routine(() => wire.gives(quick, {}, returns));

      await t.awkward("a ping with params, when `answers` has a handler for ping too", () =>
        wire.gives("ping", { _meta: { n: 1 } }, exactly({})),
      );
      await t.awkward('the ids 0 and ""', async () => {
        await wire.result(quick, {}, 0);
        t.match(
          await wire.request(t.random.name(), {}, ""),
          { error: { code: -32601 } },
          "The response",
        );
      });
      await t.awkward("a method that is almost a known one", () => {
        const methods = [
          ...nearMisses(quick).map(({ value }) => value),
          "Ping",
          "ping/x",
          "constructor",
        ];
        return Promise.all(methods.map((method) => wire.error(method, {}, -32601)));
      });
      const { what, value: ids } = idsAlike(t);
      await t.awkward(`${what}, with a slow handler`, async () => {
        const results = ids.map((id) => wire.result(slow, { id }, id));
        const id = wire.send(quick);
        await t.settle();
        t.assert(
          wire.all({ id }).length > 0,
          `${quick} gets no answer while another handler runs.`,
        );
        gate.put();
        const expected = ids.map((each) => ({ params: { id: each } }));
        t.match(await Promise.all(results), expected, "The list of results");
      });
    },
  },
];
