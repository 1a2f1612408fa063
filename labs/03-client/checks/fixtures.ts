import {
  type Sent,
  someIdentity,
  someInitializeResult,
  someTool,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const EVERYTHING = { tools: { listChanged: true }, resources: {}, prompts: {} };

/** The student's client, before its handshake, with the grader as its server. */
export async function newClient(t: Tester, answers: Sent<Harness.Hooks["answers"]> = {}) {
  const wire = t.wire("client");
  const { info, capabilities } = someIdentity(t);
  const identity = { info: { ...info, title: t.random.text() }, capabilities };
  let outcomeOfSend = (): ReturnType<Harness.Hooks["sent"]> => undefined;
  const transport = {
    isClosed: false,
    /** Decides how each later send ends: with a reason it fails, and a promise holds it up. */
    async endSendsWith(outcome: typeof outcomeOfSend): Promise<void> {
      outcomeOfSend = outcome;
      await client.awaitHook();
    },
  };
  const client = await t.harness<typeof Harness>().connect(identity, {
    answers,
    sent(text) {
      const outcome = outcomeOfSend();
      if (typeof outcome !== "string") wire.receive(text);
      return outcome;
    },
    closed() {
      transport.isClosed = true;
    },
  });
  wire.connect(client.deliver);

  /** Answers the request that the call sends, checks that the call returns that, and gives the request. */
  async function answered(call: Promise<unknown>, method: string, result: object) {
    const request = await Promise.race([wire.expect(method), call.then(() => undefined)]);
    if (!request) t.fail(`The call returned before the server had answered ${method}.`);
    wire.reply(request, result);
    const returned = await t.until(call, `the call to return the result of ${method}`);
    t.match(returned, result, "What the call returned");
    return request;
  }

  /** Options with a field that only a later lab knows. */
  const options = { marker: t.random.name(), timeoutMs: t.random.int(60_000, 90_000) };
  /** Fails unless the transport got all of `options` with the latest message. */
  async function optionsArrived() {
    const expected = { ...options, signal: "a signal" };
    t.match(await client.lastOptions(), expected, "The options argument of transport.send");
  }

  return { client, wire, identity, transport, answered, options, optionsArrived };
}

/** The student's client, after a handshake with a server that declares these capabilities. */
export async function readyClient(t: Tester, capabilities: object = EVERYTHING) {
  const connection = await newClient(t);
  connection.wire.on("initialize", () => someInitializeResult(t, capabilities));
  await t.transcript.routine(() =>
    t.until(connection.client.initialize(), "initialize() to finish"),
  );
  return connection;
}

export function toolList(t: Tester) {
  const extras = { title: t.random.text(), annotations: { readOnlyHint: false }, _meta: { n: 0 } };
  // Not in the order of the alphabet.
  return [someTool(t, `z${t.random.name()}`), { ...someTool(t, `a${t.random.name()}`), ...extras }];
}
