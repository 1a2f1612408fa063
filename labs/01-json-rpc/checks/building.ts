import { brief, checkGroup, exactly, legacy } from "../../../grader/author.ts";
import { build, keepsId, NO_ID, NO_PARAMS } from "./calls.ts";

const REQUESTS = "basic/index#requests";

export const building = checkGroup({ category: "wire-fidelity", points: 2 }, [
  {
    id: "request",
    title: "A request has an id, a method and its params",
    about: "1",
    rule: legacy(REQUESTS, "A request has an id and a method. Params are an object."),
    nudge: "Compare what you return with the Request type in messages.ts.",
    outline:
      'Return an object with jsonrpc "2.0", the id and the method. Add params only if they are given, and never as null.',
    async run(t) {
      const [id, method] = [t.random.int(1, 9999), t.random.name()];
      const params = { [t.random.name()]: { text: t.random.text() } };
      const full = await build(t, "request", id, method, params);
      t.match(full, { id, method, params: exactly(params) }, "The request");
      const bare = await build(t, "request", id, method);
      t.match(bare, { id, method, params: NO_PARAMS }, "A request without params");
    },
  },
  {
    id: "notification",
    title: "A notification has no id",
    about: "2",
    rule: legacy("basic/index#notifications", "A notification must not include an id."),
    nudge: "The other end tells a notification from a request by one key alone.",
    outline: "Build it like a request, and leave the id key out. Null is not the same as absent.",
    async run(t) {
      const method = `notifications/${t.random.name()}`;
      const params = { [t.random.name()]: t.random.text() };
      const full = await build(t, "notification", method, params);
      t.match(full, { method, params: exactly(params) }, "The notification");
      const other = t.random.name();
      const bare = await build(t, "notification", other);
      t.match(bare, { method: other, params: NO_PARAMS }, "A notification without params");
    },
  },
  {
    id: "ok-response",
    title: "An ok response has the id and the result",
    about: "3",
    rule: legacy("basic/index#result-responses", "A response repeats the id and has a result."),
    nudge: "A response names no method. Only the id connects it to its request.",
    outline: "Return jsonrpc, id and result, also when the result is {}. Add no error key.",
    async run(t) {
      for (const result of [{ [t.random.name()]: [t.random.text()] }, {}]) {
        const id = t.random.int(1, 9999);
        const expected = { id, result: exactly(result), error: undefined, method: undefined };
        t.match(await build(t, "okResponse", id, result), expected, "The response");
      }
    },
  },
  {
    id: "error-response",
    title: "An error response has a code and a message, and no result",
    category: "error-codes",
    about: "4",
    rule: legacy(
      "basic/index#error-responses",
      "An error response has error.code and error.message.",
    ),
    nudge: "Where does the ErrorResponse type keep the code and the message?",
    outline:
      "Return jsonrpc, id and error: { code, message, data }. Leave out `id` and `data` if they are undefined, and only then.",
    async run(t) {
      const [id, code, message] = [t.random.name(), -t.random.int(1, 30000), t.random.text()];
      const expected = { error: { code, message, data: undefined }, result: undefined };
      const response = await build(t, "errorResponse", id, code, message);
      t.match(response, { ...expected, id }, "The response");
      const anonymous = await build(t, "errorResponse", undefined, code, message);
      t.match(anonymous, { ...expected, id: NO_ID }, "The response without an id");
    },
  },
  {
    id: "error-data",
    title: "An error keeps its data, even a falsy value",
    category: "error-codes",
    points: 1,
    about: "4",
    rule: brief("errorResponse includes data whenever it is given."),
    nudge: "What does `if (data)` do when data is 0?",
    outline: "Put data inside error unless it is undefined.",
    async run(t) {
      for (const data of [{ [t.random.name()]: t.random.text() }, 0, "", false]) {
        const response = await build(t, "errorResponse", 1, -32602, t.random.text(), data);
        t.match(response, { error: { data: exactly(data) } }, "The response");
      }
      const data = t.random.text();
      const anonymous = await build(t, "errorResponse", undefined, -32700, "Unreadable", data);
      t.match(anonymous, { error: { data } }, "The response without an id");
      const bare = await build(t, "errorResponse", 1, -32602, "Failed");
      t.match(bare, { error: { data: undefined } }, "The response without data");
    },
  },
  {
    id: "built-ids",
    title: 'The ids 0, "" and "7" are written as they are',
    about: "4",
    rule: legacy(REQUESTS, "An id is any string or integer, and a response repeats it."),
    nudge: 'In JavaScript 0 and "" are falsy. In JSON-RPC they are ids like any other.',
    outline: "Test `id !== undefined`, never `if (id)` or `id || ...`, and do not convert it.",
    async run(t) {
      for (const id of [0, "", String(t.random.int(1, 9999))]) {
        await keepsId(t, id);
      }
    },
  },
]);
