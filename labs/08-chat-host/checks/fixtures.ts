// The student's host, and the model that the grader plays for it.

import {
  anyObject,
  anyText,
  connectionsTo,
  itemsOf,
  type Json,
  listOf,
  modelReply,
  oneOf,
  type ScriptedServer,
  type Sent,
  show,
  type Tester,
  type ToolDefinition,
  textOf,
} from "../../../grader/author.ts";
import type { Model, Reply, ToolCall } from "../model.ts";
import type { Consent } from "../servers.ts";
import type * as Harness from "./harness.ts";

/** As in the student's host-fleet.ts. */
export const PATIENCE_MS = 30_000;

/** The student's fleet, not yet connected, and the names of the servers that it has reported. */
export async function newFleet(t: Tester) {
  const reported: Json[] = [];
  const fleet = await t.harness<typeof Harness>().createFleet((server, reason) => {
    t.note(`The host reports ${textOf(server)}: ${textOf(reason)}`);
    reported.push(server);
    t.atEnd(() => t.match(reason, anyText, `The reason in the report of ${show(server)}`));
  });
  return { fleet, reported };
}

export async function fleetOf(t: Tester, ...servers: ScriptedServer[]) {
  const { fleet } = await newFleet(t);
  await t.transcript.routine(() => fleet.connect(connectionsTo(servers)));
  return fleet;
}

export async function toolboxOf(
  t: Tester,
  servers: ScriptedServer[],
  consent: Sent<Consent> = allowAll,
) {
  return (await fleetOf(t, ...servers)).toolbox(consent);
}

export async function hostOf(
  t: Tester,
  server: ScriptedServer,
  model: Sent<Model>,
  maxRounds?: number,
) {
  return (await fleetOf(t, server)).host(model, allowAll, maxRounds);
}

export const allowAll = async (): Promise<boolean> => true;

/** A server's tools, as the fleet should give them. */
export function owned({ name, script }: ScriptedServer) {
  return (script.tools ?? []).map((item) => ({ server: name, item }));
}

/** Gives a server these tools, and lets its list_changed arrive. */
export async function changeTools(t: Tester, server: ScriptedServer, tools: ToolDefinition[]) {
  server.script.tools = tools;
  server.announce();
  await t.settle();
}

export const someBase64 = (t: Tester) => Buffer.from(t.random.text()).toString("base64");

/** The `isError` of a call that went well. */
export const succeeded = oneOf(false, undefined);

/** What the host sent to the model. */
export interface ModelRequest {
  messages: Json;
  tools: Json;
}

/** One turn of the model: its final words, the calls that it wants, or its whole reply. */
export type Turn = (request: ModelRequest) => string | ToolCall[] | Reply;

/** A model that plays these turns in order, and keeps what it was sent. */
export function modelOf(t: Tester, ...turns: Turn[]) {
  const requests: ModelRequest[] = [];
  async function model(messages: Json, tools: Json): Promise<Reply> {
    const request = { messages, tools };
    const turn = turns[requests.push(request) - 1];
    const sizes = `${itemsOf(messages).length} message(s), ${itemsOf(tools).length} tool(s)`;
    t.note(`model ← ${sizes}, last ${show(itemsOf(messages).at(-1), 300)}`);
    const said = turn ? turn(request) : "The script has run out.";
    t.note(`model → ${show(said, 300)}`);
    return typeof said === "string" || Array.isArray(said) ? modelReply(said) : said;
  }
  return { model, requests };
}

/** A call of the tool, under whatever name the host gave it. */
export function callOf(t: Tester, offer: Json, tool: ToolDefinition, args = {}): ToolCall {
  const offered = itemsOf(offer).find((each) => each?.description === tool.description);
  return { id: t.random.name(), name: textOf(offered?.name ?? "(not offered)"), args };
}

/** The text in a list of parts. `what` names the list. */
export function textIn(t: Tester, parts: unknown, what: string): string {
  const all = t.match(parts, listOf(anyObject), what);
  const texts = all.map(({ type, text }) => (type === "text" ? text : ""));
  // An exception that was passed in place of its message still says what went wrong.
  return texts.map((text) => (text instanceof Error ? text.message : textOf(text))).join("\n");
}

/** Fails unless the text parts hold each of these, as it is or inside a JSON string. */
export function mustSay(t: Tester, parts: unknown, words: string[], what: string): void {
  const text = textIn(t, parts, what);
  const missing = words.find(
    (each) => !text.includes(each) && !text.includes(JSON.stringify(each).slice(1, -1)),
  );
  if (missing !== undefined) {
    t.fail(`${what} should have the text ${show(missing)}, but is ${show(parts, 300)}.`);
  }
}
