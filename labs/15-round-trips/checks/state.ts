import {
  anyText,
  brief,
  type Check,
  exactly,
  modernMeta,
  OFFERS_ALL,
  type Tester,
} from "../../../grader/author.ts";
import {
  asks,
  firstRound,
  INVALID_PARAMS,
  newServer,
  serverRule,
  statefulHandler,
} from "./fixtures.ts";

const CALL = "tools/call";

/** A call that waits for its retry, after showing that the honest retry works. */
async function halfDone(t: Tester, options: { secret?: string; ttlMs?: number; as?: string } = {}) {
  const server = await newServer(t, { secret: options.secret, ttlMs: options.ttlMs });
  const handler = await statefulHandler(t, server);
  const wire = await server.client(options.as);
  const args = { item: t.random.name(), to: { street: t.random.text(), town: t.random.name() } };
  const begin = () => firstRound(t, wire, handler, [CALL, { name: handler.name, arguments: args }]);
  await t.transcript.routine(async () => {
    t.match(await wire.result(CALL, await begin()), handler.final, "The result of an honest retry");
  });
  return { server, handler, wire, retry: await begin() };
}

/** Every fifth character changed in turn, and what a client that reads the state might try. */
function forgeries(t: Tester, sealed: string, state: { order: string }): string[] {
  const flipped = [...sealed].flatMap((char, at) => {
    // The last character of a base64 run has spare bits, so a change there may change nothing.
    if (at % 5 !== 0 || !/^[\w-]{2}/.test(sealed.slice(at))) return [];
    return sealed.slice(0, at) + (char === "9" ? "8" : "9") + sealed.slice(at + 1);
  });
  const otherOrder = (text: string) => text.replace(state.order, t.random.name());
  const recoded = sealed.replace(/[\w-]+/g, (run) => {
    const text = Buffer.from(run, "base64url").toString();
    const isState = text.includes(state.order);
    return isState ? Buffer.from(otherOrder(text)).toString("base64url") : otherOrder(run);
  });
  const cut = [sealed.slice(0, -8), sealed.slice(0, sealed.lastIndexOf(".") + 1)];
  const all = [recoded, `${sealed}-TAMPERED`, JSON.stringify(state), "", ...cut, ...flipped];
  return all.filter((forgery) => forgery !== sealed);
}

export const state: Check[] = [
  {
    id: "state-comes-back",
    title: "Whatever state a handler leaves, it gets back in the next round",
    category: "primitives",
    points: 3,
    about: "2",
    rule: brief("A state is any JSON. It travels as a string, and arrives as `round.state`."),
    hints: {
      nudge: "A state may hold dots and accents, and may be 0 or false.",
      outline: "`encode` the state with its expiry, and compare `requestState` with undefined.",
    },
    async run(t) {
      const states = [{ note: `${t.random.text()}. é:|`, list: [1.5, null] }, 0, false, "", "a.b"];
      const server = await newServer(t);
      const left = [...states];
      const { name, runs, final } = await server.handler(() =>
        left.length > 0 ? asks([], left.shift()) : undefined,
      );
      const wire = await server.client();
      let result = await wire.result(CALL, { name });
      for (const each of states) {
        t.match(result, { resultType: "input_required", requestState: anyText }, "The result");
        result = await wire.result(CALL, { name, requestState: result.requestState });
        t.match(runs.at(-1)?.round, { state: exactly(each) }, "The handler's context.round");
      }
      t.match(result, final, "The last result");
    },
  },
  {
    id: "tampering-refused",
    title: "A state that was changed in any way is refused",
    category: "security",
    points: 4,
    about: "4 open",
    rule: serverRule("A server rejects a requestState that fails its integrity check."),
    hints: {
      nudge: "Is every part of the string covered by the signature, and checked before it is used?",
      outline: "Sign the payload again, compare with `sameText`, and only then `decode`.",
    },
    async run(t) {
      const { wire, handler, retry } = await halfDone(t);
      const before = handler.runs.length;
      for (const requestState of forgeries(t, retry.requestState, handler.state)) {
        t.note("the client changes the state");
        await wire.error(CALL, { ...retry, requestState }, INVALID_PARAMS);
      }
      t.assert(handler.runs.length === before, "The handler ran although its state was refused.");
    },
  },
  {
    id: "any-instance",
    title: "Any instance with the secret can take the retry, and no other",
    category: "security",
    points: 3,
    about: "4 open",
    rule: brief("The secret is all that two instances share, and all that a forger lacks."),
    hints: {
      nudge: "Anyone can work out a plain hash, and a Map lives in one process only.",
      outline: "Put the whole state into the string, and sign it with `this.sign`.",
    },
    async run(t) {
      const secret = t.random.text();
      const { handler, retry } = await halfDone(t, { secret });
      const instance = async (options: { secret: string }) => {
        const server = await newServer(t, options);
        const twin = await statefulHandler(t, server, handler.name);
        return { twin, wire: await server.client() };
      };
      t.note("the retry reaches a second instance with the same secret");
      const second = await instance({ secret });
      await second.wire.result(CALL, retry);
      t.match(second.twin.runs[0]?.round, { state: handler.state }, "The handler's context.round");

      t.note("the retry reaches a server with another secret");
      const other = await instance({ secret: t.random.text() });
      await other.wire.error(CALL, retry, INVALID_PARAMS);
    },
  },
  {
    id: "bound-to-request",
    title: "A state is good for its own request only",
    category: "security",
    points: 4,
    about: "1 identify",
    rule: brief("A state is refused with another method, name, uri or arguments."),
    hints: {
      nudge: "The user said yes to one deletion. What stops that yes from serving for another?",
      outline: "Return all four from `identify`, and sign the `digest` of that with the payload.",
    },
    async run(t) {
      const { server, handler, wire, retry } = await halfDone(t);
      const other = await statefulHandler(t, server);
      const refused = (what: string, method: string, params: object) => {
        t.note(`the state is sent with ${what}`);
        return wire.error(method, params, INVALID_PARAMS);
      };
      const to = { ...retry.arguments.to, town: t.random.name() };
      await refused("other arguments", CALL, { ...retry, arguments: { ...retry.arguments, to } });
      await refused("another tool", CALL, { ...retry, name: other.name });
      const plain = await firstRound(t, wire, handler, [CALL, { name: handler.name }]);
      await refused("another method", "prompts/get", plain);
      const uri = `lab://${handler.name}`;
      const read = await firstRound(t, wire, handler, ["resources/read", { uri }]);
      await refused("another uri", "resources/read", { ...read, uri: `lab://${other.name}` });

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
    title: "A retry may order its keys anew and change its _meta",
    category: "wire-fidelity",
    points: 2,
    about: "1 identify",
    rule: brief("Key order, the id, `_meta` and absent or empty `arguments` make no difference."),
    hints: {
      nudge: "A client in another language may write the same object differently.",
      outline: "Leave `_meta` out of `identify`, default `arguments` to `{}`, and use `digest`.",
    },
    async run(t) {
      const { handler, wire, retry } = await halfDone(t);
      const { item, to } = retry.arguments;
      const args = { to: { town: to.town, street: to.street }, item };
      const _meta = { ...modernMeta(OFFERS_ALL), progressToken: t.random.name() };
      await wire.result(CALL, { ...retry, arguments: args, _meta });
      const plain = await firstRound(t, wire, handler, [CALL, { name: handler.name }]);
      await wire.result(CALL, { ...plain, arguments: {} });
    },
  },
  {
    id: "bound-to-caller",
    title: "One user's state is of no use to another",
    category: "security",
    points: 2,
    about: "1 identify",
    rule: brief("A state is refused when `callerOf` gives another caller, or none."),
    hints: {
      nudge: "States end up in logs, where others can read them.",
      outline: "Put `callerOf(context)` into what `identify` returns.",
    },
    async run(t) {
      const owner = t.random.name();
      const { server, retry } = await halfDone(t, { as: owner });
      for (const subject of [t.random.name(), undefined]) {
        t.note(`${subject ?? "someone who is not signed in"} sends the state of ${owner}`);
        await (await server.client(subject)).error(CALL, retry, INVALID_PARAMS);
      }
      await (await server.client(owner)).result(CALL, retry);
    },
  },
  {
    id: "state-expires",
    title: "A state is good until ttlMs has passed, and not after",
    category: "security",
    points: 3,
    about: "4 open",
    rule: brief("A state expires `ttlMs` after it was sealed, by the given clock."),
    hints: {
      nudge: "The server remembers nothing, so the string has to know when it runs out.",
      outline: "Seal `this.clock.now() + this.ttlMs`, and compare it with the clock in `open`.",
    },
    async run(t) {
      const ttlMs = t.random.int(20, 500) * 1000;
      const { server, wire, retry } = await halfDone(t, { ttlMs });
      await server.advance(ttlMs - 1000);
      await wire.result(CALL, retry);
      await server.advance(2000);
      await wire.error(CALL, retry, INVALID_PARAMS);
    },
  },
];
