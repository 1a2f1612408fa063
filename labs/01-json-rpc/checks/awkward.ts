import {
  awkwardIds,
  brief,
  checkGroup,
  EMPTY_VALUES,
  exactly,
  FALSY_VALUES,
  INHERITED_NAMES,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { accepts, build, goodRequest, keepsId, NO_PARAMS, refuses } from "./calls.ts";
import type * as Harness from "./harness.ts";

const INVALID_REQUEST = -32600;
const jsonrpc = "2.0";

/** Legal as params, as a result and as data, and all of it has to arrive. */
function awkwardObject(t: Tester) {
  const empties = Object.fromEntries(EMPTY_VALUES.map(({ value }, at) => [`key${at}`, value]));
  const inherited = Object.fromEntries(INHERITED_NAMES.map(({ value }) => [value, { a: 1 }]));
  const envelope = { jsonrpc: "1.0", id: 0, method: "a", params: {}, result: {}, error: {} };
  const fields = { ...empties, ...inherited, ...envelope, _meta: { trace: t.random.name() } };
  return { ...fields, isError: true, nested: [fields, null] };
}

const AWKWARD_OBJECT = 'an object with empty values, and keys such as "id" and "constructor"';

export const awkward = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-building",
    title: "The builders write unusual values as they are",
    category: "wire-fidelity",
    about: "1",
    rule: brief("A builder puts what it is given into a new message, and changes none of it."),
    nudge: "A builder has no reason to look inside a value, or to change it.",
    outline: "Return a new object. Use no `||`, no filter, and no test but `!== undefined`.",
    async run(t) {
      const [id, value] = [t.random.int(1, 9999), awkwardObject(t)];
      await t.transcript.routine(() => keepsId(t, id));
      await t.eachAwkward(awkwardIds(t), (each) => keepsId(t, each));

      const [whole, error] = [exactly(value), { code: -32603, message: "Failed" }];
      const builders: [Harness.Builder, todo: string, unknown[], object][] = [
        ["request", "1", [id, "ping"], { id, method: "ping", params: whole }],
        ["notification", "2", ["ping"], { method: "ping", params: whole }],
        ["okResponse", "3", [id], { id, result: whole, error: undefined }],
        ["errorResponse", "4", [id, error.code, error.message], { error: { data: whole } }],
      ];
      for (const [builder, todo, args, expected] of builders) {
        t.about = todo;
        await t.transcript.routine(() => build(t, builder, ...args, { n: 1 }));
        await t.awkward(AWKWARD_OBJECT, async () => {
          t.match(await build(t, builder, ...args, value), expected, "The message");
        });
        await t.awkward(`a message that is kept while ${builder} builds another`, async () => {
          const harness = t.harness<typeof Harness>();
          const first = await harness.buildTwice(builder, [...args, value], [...args, { n: 2 }]);
          t.match(t.read(first).value, expected, "The first message");
        });
      }

      await t.awkward("empty params, and a method that looks like a notification's", async () => {
        const method = `notifications/${t.random.name()}`;
        const expected = { method, params: NO_PARAMS };
        t.about = "1";
        t.match(await build(t, "request", id, method, {}), { id, ...expected }, "The request");
        t.about = "2";
        t.match(await build(t, "notification", method, {}), expected, "The notification");
      });
      t.about = "4";
      await t.awkward("a code that is not negative, and an empty message or data", async () => {
        for (const [code, data] of [
          [0, null],
          [id, []],
          [-32000, {}],
        ]) {
          const response = await build(t, "errorResponse", id, code, "", data);
          t.match(response, { error: { code, message: "", data: exactly(data) } }, "The response");
        }
      });
    },
  },
  {
    id: "awkward-parsing",
    title: "parse follows the brief's tables for unusual input too",
    category: "error-codes",
    about: "6",
    rule: brief("`parse` never throws, and accepts and refuses just as the two tables say."),
    nudge: "The tables ask whether a key is there and what type it has, never if it is truthy.",
    outline: "Test keys with `in` and values with `typeof` or `isObject`. Leave other keys alone.",
    async run(t) {
      const request = await goodRequest(t);
      const { id, method } = request;
      const error = { code: -32603, message: t.random.text() };
      const [ok, failed] = [
        { jsonrpc, id, result: {} },
        { jsonrpc, id, error },
      ];
      const value = awkwardObject(t);
      const extras = { hasOwnProperty: 0, ["__proto__"]: { id: null }, ok: false, _meta: null };

      const wellFormed = {
        [AWKWARD_OBJECT]: [
          { ...request, params: value },
          { ...ok, result: value },
          { ...failed, error: { ...error, data: value } },
        ],
        "a large id": [request, ok, failed].map((each) => ({ ...each, id: 2 ** 40 })),
        "an unusual method": ["", " a b ", "rpc.a", "constructor", "notifications/a"].flatMap(
          (name) => [
            { ...request, method: name },
            { jsonrpc, method: name, params: {} },
          ],
        ),
        "an unusual error": [
          { ...failed, error: { code: 0, message: "", data: null } },
          { ...failed, error: { ...error, code: 2 ** 40, extra: 1 } },
        ],
        "keys that its row of the table does not name": [
          ...[request, { jsonrpc, method }, ok, failed].map((each) => ({ ...each, ...extras })),
          { ...request, result: 7 },
          { ...request, error: 7 },
          { ...ok, params: 7 },
          { ...failed, params: 7 },
        ],
      };
      for (const [what, messages] of Object.entries(wellFormed)) {
        await t.awkward(what, async () => {
          for (const message of messages) await accepts(t, message);
        });
      }

      const refused = (why: string, input: unknown, repeats?: number) =>
        refuses(t, why, input, INVALID_REQUEST, repeats);
      await t.eachAwkward(FALSY_VALUES, async (falsy) => {
        await refused("a message is one object", JSON.stringify(falsy));
        await refused("params are an object", { ...request, params: falsy }, id);
        await refused("a method is a string", { ...ok, method: falsy === "" ? [] : falsy }, id);
        await refused("it has both a result and an error", { ...ok, error: falsy });
        await refused("it has both a result and an error", { ...failed, result: falsy });
      });
      await t.awkward('a jsonrpc that is almost "2.0"', async () => {
        for (const almost of ["2", "2.00", "2.0 ", "2.1", [jsonrpc]]) {
          await refused('jsonrpc must be "2.0"', { ...request, jsonrpc: almost }, id);
        }
      });
      await t.awkward("the ids false and []", async () => {
        await refused("an id is a string or an integer", { ...request, id: false });
        await refused("an id is a string or an integer", { ...failed, id: [] });
      });
      const unprintable = { toString: null };
      await t.awkward(`${show(unprintable)}, which cannot be put into a text`, async () => {
        for (const key of ["jsonrpc", "method"]) {
          await refused(`${key} is no string`, { ...request, [key]: unprintable }, id);
        }
        await refused("an id is a string or an integer", { ...request, id: unprintable });
      });

      t.about = "5";
      const text = JSON.stringify(request);
      await t.awkward("a message inside a JSON string", () =>
        refused("a message is one object", JSON.stringify(text)),
      );
      await t.awkward("text that is almost JSON", async () => {
        for (const almost of [" \n", `${text}\n${text}`, `${text}x`, `x${text}`, "undefined"]) {
          await refuses(t, "it is not JSON", almost, -32700);
        }
      });
      await t.awkward("JSON with white space around it and in it", () =>
        accepts(t, request, ` \n${JSON.stringify(request, null, 2)}\r\n`),
      );
    },
  },
]);
