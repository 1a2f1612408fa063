import {
  anyText,
  brief,
  checkGroup,
  exactly,
  requestsOf,
  responsesTo,
  show,
  someElicitation,
  type Tester,
} from "../../../grader/author.ts";
import {
  asks,
  CALL,
  halfDone,
  INVALID_PARAMS,
  newServer,
  serverRule,
  statefulHandler,
} from "./fixtures.ts";

/** Every fifth character changed in turn, and what a client that reads the state might try. */
function forgeries(t: Tester, sealed: string, later: string, state: { order: string }): string[] {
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
  const added = [`${sealed}-TAMPERED`, `${sealed}.TAMPERED`, `TAMPERED.${sealed}`];
  // Parts of two states that are each good for this request.
  const [own, others] = [sealed.split("."), later.split(".")];
  const mixed = own.map((part, at) => own.with(at, others[at] ?? part).join("."));
  const all = [
    recoded,
    JSON.stringify(state),
    "",
    ...added,
    ...cut,
    ...mixed,
    ...flipped,
    ...respelt(sealed),
  ];
  return all.filter((forgery) => forgery !== sealed && forgery !== later);
}

/**
 * Changes that a comparison of anything but the signature's text overlooks. A format that is
 * decoded as a whole, and does not end in its signature, may well ignore them.
 */
function respelt(sealed: string): string[] {
  const [, start, signature] = /^(.*[^\w-])([\w-]{43})$/.exec(sealed) ?? [];
  if (!signature) return [];
  const [most, last] = [signature.slice(0, -1), signature.charCodeAt(42)];
  const ends = ["=", " ", "."].map((sign) => signature + sign);
  const others = [signature.toLowerCase(), most, `${most}é`, most + String.fromCharCode(last + 1)];
  return [...ends, ...others].map((each) => start + each);
}

export const state = checkGroup({ category: "security", points: 3, about: "4 open" }, [
  {
    id: "state-comes-back",
    title: "A handler gets its state back in the next round",
    category: "primitives",
    about: "2",
    rule: brief("A state is any JSON. It travels as a string, and arrives as `round.state`."),
    nudge: "A state may hold dots and accents, and may be 0 or false.",
    outline:
      "In `sendBack`, unless `requestState` is undefined, return a copy of the result with the sealed state. In `seal`, `encode` the state with its expiry time, and add a dot and a signature. In `open`, split at the dot, check the signature, `decode`, and return the state.",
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

      const [question, _meta] = [someElicitation(t), { "com.example/trace": t.random.name() }];
      const both = await server.handler(() => ({ ...asks([question], 1), _meta }));
      const asked = { inputRequests: exactly(requestsOf(question)), requestState: anyText, _meta };
      const { requestState } = await wire.gives(CALL, { name: both.name }, asked);
      const responses = responsesTo(question);
      await wire.result(CALL, { name: both.name, requestState, inputResponses: responses });
      t.match(both.runs[1]?.round, { responses, state: 1 }, "The handler's context.round");
      await wire.result(CALL, { name: both.name });
      t.match(
        both.runs[2]?.round,
        { state: undefined },
        "For a new call, the handler's context.round",
      );

      t.note("a state needs no question beside it");
      const alone = await server.handler(() => ({ ...asks([], 1), inputRequests: {} }));
      await wire.gives(CALL, { name: alone.name }, { requestState: anyText });
    },
  },
  {
    id: "tampering-refused",
    title: "A state that was changed in any way is refused",
    points: 4,
    rule: serverRule("A server rejects a requestState that fails its integrity check."),
    nudge: "Is every part of the string covered by the signature, and checked before it is used?",
    outline:
      "In `seal`, sign the whole payload together with `digest(request)`. In `open`, build the expected string again from the payload, compare it with the whole of `sealed` by `sameText`, and only then `decode`.",
    async run(t) {
      const { server, wire, handler, retry, begin } = await halfDone(t);
      await server.advance(5000);
      const later = (await begin()).requestState;
      const before = handler.runs.length;
      for (const requestState of forgeries(t, retry.requestState, later, handler.state)) {
        t.note("the client changes the state");
        const response = await wire.request(CALL, { ...retry, requestState });
        const change = `${show(retry.requestState.slice(-12))}, and this one in ${show(requestState.slice(-12))}`;
        const got = response.error ? show(response.error.code) : "a result";
        const wrong = `A changed state should get the error -32602, but got ${got}. The real one ends in ${change}.`;
        t.assert(response.error?.code === INVALID_PARAMS, wrong, response);
      }
      t.assert(handler.runs.length === before, "The handler ran although its state was refused.");
    },
  },
  {
    id: "any-instance",
    title: "Any instance with the secret can take the retry, and no other",
    rule: brief("The secret is all that two instances share, and all that a forger lacks."),
    nudge: "Anyone can work out a plain hash, and a Map lives in one process only.",
    outline:
      "Put the whole state into the string, and sign it with `this.sign`. Keep nothing in this object.",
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
    id: "state-expires",
    title: "A state is valid until ttlMs has passed, and not after",
    rule: brief("A state expires `ttlMs` after it was sealed, by the given clock."),
    nudge: "The server remembers nothing. Where can the expiry time be kept?",
    outline: "Seal `this.clock.now() + this.ttlMs`, and compare it with the clock in `open`.",
    async run(t) {
      const [ttlMs, secret] = [
        t.random.int(20, 500) * 1000 + t.random.int(100, 400),
        t.random.text(),
      ];
      const { server, handler, wire, retry, begin } = await halfDone(t, { ttlMs, secret });
      async function isGood(params: object, when: string): Promise<void> {
        const response = await wire.request(CALL, params);
        t.assert(
          response.result,
          `${when}, a state should still be good, but it was refused.`,
          response,
        );
      }
      await server.advance(ttlMs - 1);
      await isGood(retry, `1 ms before its ttlMs of ${ttlMs} is up`);
      const younger = await begin();
      await server.advance(2);
      t.note("the first state has expired, 1 ms ago");
      await wire.error(CALL, retry, INVALID_PARAMS);
      await server.advance(ttlMs - 3);
      await isGood(younger, "Until ttlMs after its own sealing");

      t.note("the first state reaches an instance whose own ttlMs is longer");
      const patient = await newServer(t, { secret, ttlMs: 3 * ttlMs });
      await statefulHandler(t, patient, handler.name);
      await patient.advance(ttlMs + 1);
      await (await patient.client()).error(CALL, retry, INVALID_PARAMS);
    },
  },
]);
