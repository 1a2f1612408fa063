import { brief, checkGroup, META, modernMeta, show } from "../../../grader/author.ts";
import {
  CALL,
  everyWayTo,
  firstRound,
  halfDone,
  INVALID_PARAMS,
  statefulHandler,
} from "./fixtures.ts";

export const binding = checkGroup({ category: "security", points: 2, about: "1 identify" }, [
  {
    id: "bound-to-request",
    title: "A state is valid for its own request only",
    points: 4,
    rule: brief("A state is refused with another method, name, uri or arguments."),
    nudge:
      "The user agreed to one deletion. What stops a client from using that answer for another?",
    outline:
      "Return all four from `identify`, each under its own key: a client may send both `name` and `uri`, and neither may hide a change in the other. Sign the `digest` of that with the payload.",
    async run(t) {
      const { server, handler, wire, retry } = await halfDone(t);
      const other = await statefulHandler(t, server);
      const refused = async (what: string, method: string, params: object) => {
        t.note(`the state is sent with ${what}`);
        const response = await wire.request(method, params);
        const wrong = `The state is sent with ${what}, so this ${method} should get the error -32602.`;
        t.assert(response.error?.code === INVALID_PARAMS, wrong, response);
      };
      const to = { ...retry.arguments.to, town: t.random.name() };
      await refused("other arguments", CALL, { ...retry, arguments: { ...retry.arguments, to } });
      await refused("another tool", CALL, { ...retry, name: other.name });
      const plain = await firstRound(t, wire, handler, [CALL, { name: handler.name }]);
      await refused("another method", "prompts/get", plain);
      const uri = `lab://${handler.name}`;
      const read = await firstRound(t, wire, handler, ["resources/read", { uri }]);
      await refused("another uri", "resources/read", { ...read, uri: `lab://${other.name}` });

      const namesake = await statefulHandler(t, server, handler.name.toUpperCase());
      await refused("the name in capitals", CALL, { ...retry, name: namesake.name });
      await refused("no arguments", CALL, { ...retry, arguments: undefined });
      for (const [method, params] of everyWayTo(handler.name)) {
        const honest = await firstRound(t, wire, handler, [method, params]);
        await wire.gives(method, honest, handler.final);
        await refused(`an argument added to ${method}`, method, {
          ...honest,
          arguments: { a: "" },
        });
      }
      const given = {
        list: [1, 2],
        count: 1,
        text: "a",
        more: false,
        name: "a",
        method: "a",
        uri: "a",
        caller: "a",
      };
      const honest = await firstRound(t, wire, handler, [
        CALL,
        { name: handler.name, arguments: given },
      ]);
      const changes = [
        { list: [2, 1] },
        { count: "1" },
        { text: "A" },
        { text: "a " },
        { more: undefined },
      ];
      for (const change of [
        ...changes,
        { name: "b" },
        { method: "b" },
        { uri: "b" },
        { caller: "b" },
      ]) {
        const what = `the argument ${Object.keys(change)} changed`;
        await refused(what, CALL, { ...honest, arguments: { ...given, ...change } });
      }
      await refused("another tool, and an argument called name", CALL, {
        ...honest,
        name: other.name,
      });

      // Each method reads one of these two params, and has no reason to refuse the other.
      const both = { name: handler.name, uri };
      for (const [method, change] of [
        ["resources/read", { uri: `lab://${other.name}` }],
        [CALL, { name: other.name }],
      ] as const) {
        const honest = await firstRound(t, wire, handler, [method, both]);
        await refused("both a name and a uri, one of them changed", method, {
          ...honest,
          ...change,
        });
      }
    },
  },
  {
    id: "same-request-respelt",
    title: "A retry may change the order of its keys, and its _meta",
    category: "wire-fidelity",
    rule: brief("Key order, the id, `_meta` and absent or empty `arguments` make no difference."),
    nudge: "A client in another language may write the same object differently.",
    outline: "Leave `_meta` out of `identify`, default `arguments` to `{}`, and use `digest`.",
    async run(t) {
      const { handler, wire, retry } = await halfDone(t);
      const { item, to } = retry.arguments;
      const args = { to: { town: to.town, street: to.street }, item };
      const _meta = {
        ...modernMeta({ roots: {} }),
        [META.clientInfo]: { name: t.random.name(), version: "2" },
        progressToken: t.random.name(),
      };
      await wire.result(CALL, { ...retry, arguments: args, _meta });
      const plain = await firstRound(t, wire, handler, [CALL, { name: handler.name }]);
      await wire.result(CALL, { ...plain, arguments: {} });
      const empty = await firstRound(t, wire, handler, [
        CALL,
        { name: handler.name, arguments: {} },
      ]);
      await wire.result(CALL, { ...empty, arguments: undefined });
    },
  },
  {
    id: "bound-to-caller",
    title: "One user's state is of no use to another",
    rule: brief("A state is refused when `callerOf` gives another caller, or none."),
    nudge: "States end up in logs, where others can read them.",
    outline: "Put `callerOf(context)` into what `identify` returns.",
    async run(t) {
      const owner = t.random.name();
      const { server, handler, wire, retry } = await halfDone(t, { as: owner });
      for (const subject of [t.random.name(), owner.toUpperCase(), `${owner}0`, undefined]) {
        t.note(`${subject ?? "someone who is not signed in"} sends the state of ${owner}`);
        await (await server.client(subject)).error(CALL, retry, INVALID_PARAMS);
      }
      await (await server.client(owner)).result(CALL, retry);
      t.note(`${owner} comes back with a new token`);
      const caller = { subject: owner, scopes: ["more"], fingerprint: t.random.name() };
      await wire.connect((text) => wire.remote.deliver(text, { caller })).result(CALL, retry);

      const call = { name: handler.name };
      const nobodys = await firstRound(t, await server.client(), handler, [CALL, call]);
      for (const subject of [owner, "undefined"]) {
        t.note(`a user called ${show(subject)} sends the state of someone who was not signed in`);
        await (await server.client(subject)).error(CALL, nobodys, INVALID_PARAMS);
      }
    },
  },
]);
