import {
  type Sent,
  someIdentity,
  someInitializeResult,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const EVERYTHING = { tools: { listChanged: true }, resources: {}, prompts: {} };

/** The student's client, before its handshake, with the grader as its server. */
export async function newClient(t: Tester, answers: Sent<Harness.Hooks["answers"]> = {}) {
  const wire = t.wire("client");
  const identity = someIdentity(t);
  let outcomeOfSend = (): ReturnType<Harness.Hooks["sent"]> => undefined;
  const transport = {
    /** The `marker` in the options of each send. */
    markers: [] as unknown[],
    isClosed: false,
    /** Decides how each later send ends: with a reason it fails, and a promise holds it up. */
    async endSendsWith(outcome: typeof outcomeOfSend): Promise<void> {
      outcomeOfSend = outcome;
      await client.awaitHook();
    },
  };
  const client = await t.harness<typeof Harness>().connect(identity, {
    answers,
    sent(text, marker) {
      transport.markers.push(marker);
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

  return { client, wire, identity, transport, answered };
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
  const tool = () => ({ name: t.random.name(), inputSchema: { type: "object" } });
  return [tool(), tool()];
}
