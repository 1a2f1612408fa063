import { type Json, type Tester, VERSIONS, type Wire } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const EVERYTHING = { tools: { listChanged: true }, resources: {}, prompts: {} };

/** The student's client, before its handshake, with the grader as its server. */
export async function newClient(t: Tester, answers: Harness.FarEnd["answers"] = {}) {
  const wire = t.wire("client");
  const info = { name: t.random.name(), version: `${t.random.int(1, 99)}.0.0` };
  const identity = { info, capabilities: { experimental: { [t.random.name()]: {} } } };
  const transport = {
    /** The `tag` in the options of each send. */
    tags: [] as (string | undefined)[],
    isClosed: false,
    /** Decides how each send ends. */
    outcome: (): ReturnType<Harness.FarEnd["sent"]> => undefined,
  };
  const client = await t.harness<typeof Harness>().connect(identity, {
    answers,
    sent(text, tag) {
      transport.tags.push(tag);
      const outcome = transport.outcome();
      if (typeof outcome !== "string") wire.receive(text);
      return outcome;
    },
    closed() {
      transport.isClosed = true;
    },
  });
  wire.connect(client.deliver);
  return { client, wire, identity, transport };
}

export function greeting(
  t: Tester,
  capabilities: object = EVERYTHING,
  version: string = VERSIONS.legacy,
) {
  const serverInfo = { name: t.random.name(), version: "1.0.0" };
  return { protocolVersion: version, capabilities, serverInfo, instructions: t.random.text() };
}

/** The student's client, after a handshake with a server that declares these capabilities. */
export async function readyClient(t: Tester, capabilities: object = EVERYTHING) {
  const connection = await newClient(t);
  connection.wire.on("initialize", () => greeting(t, capabilities));
  await t.transcript.routine(() =>
    t.until(connection.client.initialize(), "initialize() to finish"),
  );
  return connection;
}

export function textResult(t: Tester) {
  return { content: [{ type: "text" as const, text: t.random.text() }] };
}

export function toolList(t: Tester) {
  const tool = () => ({ name: t.random.name(), inputSchema: { type: "object" } });
  return [tool(), tool()];
}

/** Answers the request that the call sends, checks that the call returns that, and gives the request. */
export async function answered(
  t: Tester,
  wire: Wire,
  call: Promise<unknown>,
  method: string,
  result: object,
) {
  const request: Json = await Promise.race([wire.expect(method), call.then(() => undefined)]);
  t.assert(request, `The call returned before the server had answered ${method}.`);
  wire.reply(request, result);
  t.match(
    await t.until(call, `the call to return the result of ${method}`),
    result,
    "What the call returned",
  );
  return request;
}
