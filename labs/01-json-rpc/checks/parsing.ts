import { brief, checkGroup, exactly, jsonRpc, legacy, show } from "../../../grader/author.ts";
import { accepts, goodRequest, NO_ID, refuses } from "./calls.ts";
import type * as Harness from "./harness.ts";

const INVALID_REQUEST = -32600;
const jsonrpc = "2.0";

export const parsing = checkGroup({ category: "error-codes", points: 2, about: "6" }, [
  {
    id: "bad-json",
    title: "Text that is not JSON is refused with -32700",
    about: "5",
    rule: jsonRpc("error_object", "Invalid JSON is a parse error, -32700."),
    nudge: "What does JSON.parse do with such a text?",
    outline:
      "Call JSON.parse inside a `try`. In the `catch`, return { ok: false, reply }, where the reply is an errorResponse with no id and ParseError. Otherwise return validate(value).",
    async run(t) {
      const whole = JSON.stringify({ jsonrpc, id: 1, method: t.random.name() });
      for (const text of [whole.slice(0, t.random.int(1, whole.length - 1)), t.random.text(), ""]) {
        await refuses(t, "it is not JSON", text, -32700);
      }
    },
  },
  {
    id: "parse-calls",
    title: "Requests and notifications are accepted as they are",
    category: "wire-fidelity",
    rule: legacy("basic/index#messages", "Params are optional, and a notification has no id."),
    nudge: "A value with a method is a request or a notification. What may each leave out?",
    outline:
      'Refuse unless the value passes `isObject` and has jsonrpc "2.0". With a `method` key, test the first row of the brief\'s table. Without one, test the other two rows. A refusal is an errorResponse with InvalidRequest, and has the id only if there is a `method` key and a legal id. If nothing is wrong, return { ok: true, message } with that same value.',
    async run(t) {
      const method = t.random.name();
      const params = { text: t.random.text(), _meta: { [t.random.name()]: 1 } };
      await accepts(t, { jsonrpc, id: t.random.int(1, 9999), method, params });
      await accepts(t, { jsonrpc, id: t.random.name(), method });
      await accepts(t, { jsonrpc, method, params });
      await accepts(t, { jsonrpc, method });
      await accepts(t, { jsonrpc, method, [t.random.name()]: t.random.text() });
    },
  },
  {
    id: "parse-responses",
    title: "Both kinds of response are accepted",
    category: "wire-fidelity",
    rule: legacy("basic/index#responses", "A response has a result or an error, and no method."),
    nudge: "An error about an unreadable message has no id to repeat.",
    outline: "A result needs a legal id. An error may also have no id, or a null one.",
    async run(t) {
      const error = { code: -t.random.int(1, 30000), message: t.random.text() };
      await accepts(t, { jsonrpc, id: t.random.int(1, 9999), result: { text: t.random.text() } });
      await accepts(t, { jsonrpc, id: t.random.name(), result: {} });
      await accepts(t, { jsonrpc, id: t.random.name(), error: { ...error, data: [1] } });
      await accepts(t, { jsonrpc, error });
      await accepts(t, { jsonrpc, id: null, error });
    },
  },
  {
    id: "parsed-ids",
    title: 'The ids 0, "" and "7" are unchanged after parsing',
    category: "wire-fidelity",
    rule: legacy("basic/index#requests", "An id is any string or integer."),
    nudge: "Ask whether the id is there, not whether it is truthy.",
    outline: 'Test `"id" in value`. An id is legal if it is a string, or passes Number.isInteger.',
    async run(t) {
      for (const id of [0, "", String(t.random.int(1, 9999)), -t.random.int(1, 9999)]) {
        await accepts(t, { jsonrpc, id, method: t.random.name() });
        await accepts(t, { jsonrpc, id, result: {} });
        await accepts(t, { jsonrpc, id, error: { code: -32603, message: "Failed" } });
        const call = { jsonrpc, id, method: "ping" };
        await refuses(t, "its method is no string", { ...call, method: 1 }, INVALID_REQUEST, id);
        await refuses(t, "its params are a list", { ...call, params: [] }, INVALID_REQUEST, id);
        await refuses(t, 'jsonrpc must be "2.0"', { ...call, jsonrpc: "1.0" }, INVALID_REQUEST, id);
      }
    },
  },
  {
    id: "illegal-id",
    title: "A null or otherwise illegal id is refused with -32600",
    rule: legacy("basic/index#requests", "Unlike in plain JSON-RPC, an id must not be null."),
    nudge: "A message with `id: null` is neither a request nor a notification.",
    outline: "If the id key is there, it must hold a string or an integer. Do not repeat a bad id.",
    async run(t) {
      const request = await goodRequest(t);
      for (const id of [null, request.id + 0.5, true, {}, [request.id]]) {
        await refuses(t, "an id is a string or an integer", { ...request, id }, INVALID_REQUEST);
      }
      for (const flaw of [{ jsonrpc: "1.0" }, { method: 7 }, { params: [] }]) {
        const twiceWrong = { ...request, ...flaw, id: request.id + 0.5 };
        await refuses(t, "it has an illegal id and another flaw", twiceWrong, INVALID_REQUEST);
      }
    },
  },
  {
    id: "batch",
    title: "A batch, or any value but an object, is refused with -32600",
    rule: brief("A message is one JSON object. MCP dropped batches in 2025-06-18."),
    nudge: '`typeof` says "object" for arrays and for null. It is valid JSON, so not -32700.',
    outline: "Start with `isObject`, and refuse everything else with InvalidRequest.",
    async run(t) {
      const request = await goodRequest(t);
      for (const value of [[request], [], null, request.id, request.method, true]) {
        await refuses(t, "a message is one object", JSON.stringify(value), INVALID_REQUEST);
      }
    },
  },
  {
    id: "malformed-call",
    title: "A malformed request is refused with -32600, under its own id",
    rule: legacy(
      "basic/index#error-responses",
      "An error repeats the id, unless it is unreadable.",
    ),
    nudge: "The sender waits for a response with that id. Would it recognize a refusal without it?",
    outline: "Test jsonrpc, then method, then params. Pass a legal id on to errorResponse.",
    async run(t) {
      const request = await goodRequest(t);
      const flaws = {
        'jsonrpc must be "2.0"': [{ jsonrpc: undefined }, { jsonrpc: "1.0" }, { jsonrpc: 2 }],
        "a method is a string": [{ method: 7 }, { method: null }],
        "params are an object": [{ params: [] }, { params: null }, { params: t.random.text() }],
      };
      for (const [why, changes] of Object.entries(flaws)) {
        for (const change of changes) {
          await refuses(t, why, { ...request, ...change }, INVALID_REQUEST, request.id);
          await refuses(t, why, { ...request, ...change, id: undefined }, INVALID_REQUEST);
        }
      }
    },
  },
  {
    id: "malformed-response",
    title: "A malformed response is refused with -32600, without its id",
    rule: brief("A response has a result object or a whole error. Its refusal repeats no id."),
    nudge:
      "The id of a response is one that you chose. If you sent it back, it would answer some other request.",
    outline:
      "With no method: exactly one of result and error, each well-formed. Refuse with no id.",
    async run(t) {
      const { id } = await goodRequest(t);
      const error = { code: -32603, message: t.random.text() };
      const flaws = {
        'jsonrpc must be "2.0"': ["1.0", undefined].flatMap((bad) => [
          { jsonrpc: bad, result: {} },
          { jsonrpc: bad, error },
        ]),
        "it needs exactly one of result and error": [
          {},
          { result: {}, error },
          { result: null, error },
          { result: {}, error: null },
        ],
        "a result is an object": [{ result: null }, { result: [] }, { result: error.message }],
        "a result needs a legal id": [undefined, null].map((bad) => ({ id: bad, result: {} })),
        "an id is a string or an integer": [true, false, id + 0.5].flatMap((bad) => [
          { id: bad, error },
          { id: bad, result: {} },
        ]),
        "an error has an integer code and a message": [
          { error: error.message },
          { error: null },
          { error: { ...error, code: "-32603" } },
          { error: { ...error, code: 1.5 } },
          { error: { code: error.code } },
          { error: { message: error.message } },
          { id: null, error: {} },
          { id: undefined, error: {} },
          { error: { ...error, message: 7 } },
        ],
      };
      for (const [why, changes] of Object.entries(flaws)) {
        for (const change of changes)
          await refuses(t, why, { jsonrpc, id, ...change }, INVALID_REQUEST);
      }
    },
  },
  {
    id: "validate",
    title: "validate judges a value by itself, without parse",
    points: 1,
    rule: brief("`validate` accepts a well-formed message as it is, and refuses any other value."),
    nudge: "A caller that already has a value does not go through `parse`.",
    outline: "Leave only JSON.parse and its ParseError in `parse`. All else is for `validate`.",
    async run(t) {
      async function gives(value: unknown, expected: object) {
        t.note(`validate(${show(value)})`);
        const verdict = t.read(await t.harness<typeof Harness>().validate(value)).value;
        t.match(verdict, expected, "What validate gave");
      }
      const request = { jsonrpc, id: t.random.int(1, 9999), method: t.random.name() };
      const error = { code: INVALID_REQUEST };
      await gives(request, { ok: true, message: exactly(request) });
      await gives({ ...request, jsonrpc: "1.0" }, { ok: false, reply: { id: request.id, error } });
      for (const value of [[request], null, 7, JSON.stringify(request), {}]) {
        await gives(value, { ok: false, reply: { id: NO_ID, error } });
      }
    },
  },
]);
