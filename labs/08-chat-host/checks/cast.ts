// The parts that the grader plays round the student's host: servers, a model and a user.

import { type Json, oneOf, show, type Tester } from "../../../grader/author.ts";
import { type Script, ScriptedServer } from "../../07-doc-client/checks/scripted-server.ts";
import type { Message, ModelTool, Outcome, Reply, ToolCall } from "../model.ts";
import type * as Harness from "./harness.ts";

/** As in the student's host-fleet.ts. */
export const PATIENCE_MS = 30_000;

export type Named = ScriptedServer & { name: string };

export function serverOf(t: Tester, script: Script): Named {
  const name = script.name ?? t.random.name();
  return Object.assign(new ScriptedServer(t, { ...script, name }), { name });
}

export function linesTo(servers: Named[]) {
  return Object.fromEntries(servers.map(({ name, line }) => [name, line]));
}

/** The student's fleet, not yet connected, and the names of the servers that it has reported. */
export async function newFleet(t: Tester) {
  const reported: string[] = [];
  const fleet = await t.harness<typeof Harness>().createFleet((server, reason) => {
    t.note(`The host reports ${server}: ${reason}`);
    reported.push(server);
  });
  return { fleet, reported };
}

export async function fleetOf(t: Tester, ...servers: Named[]) {
  const { fleet } = await newFleet(t);
  await t.transcript.routine(() => fleet.connect(linesTo(servers)));
  return fleet;
}

export const allowAll = async (): Promise<boolean> => true;

/** The `isError` of a call that went well. */
export const succeeded = oneOf(false, undefined);

export interface Request {
  messages: Message[];
  tools: ModelTool[];
}

/** One turn of the model: its final words, or the calls that it wants. */
export type Turn = (request: Request) => string | ToolCall[] | Promise<string | ToolCall[]>;

/** A model that plays these turns in order, and keeps what it was sent. */
export function modelOf(t: Tester, ...turns: Turn[]) {
  const requests: Request[] = [];
  async function model(messages: Message[], tools: ModelTool[]): Promise<Reply> {
    const request = { messages, tools };
    const turn = turns[requests.push(request) - 1];
    t.note(
      `model ← ${messages?.length} message(s), ${tools?.length} tool(s), last ${show(messages?.at?.(-1), 300)}`,
    );
    const said = turn ? await turn(request) : "The script has run out.";
    t.note(`model → ${show(said, 300)}`);
    return replyOf(said);
  }
  return { model, requests };
}

export function replyOf(said: string | ToolCall[]): Reply {
  return typeof said === "string"
    ? { role: "assistant", parts: [{ type: "text", text: said }], calls: [] }
    : { role: "assistant", parts: [], calls: said };
}

/** A call of the tool, under whatever name the host gave it. */
export function callOf(t: Tester, offer: ModelTool[], tool: Json, args: Json = {}): ToolCall {
  const offered = offer?.find?.((each) => each?.description === tool.description);
  return { id: t.random.name(), name: offered?.name ?? "(not offered)", args };
}

export function outcomesIn(request: Request | undefined): Outcome[] {
  return request?.messages.flatMap((it) => (it.role === "tool" ? it.outcomes : [])) ?? [];
}

export function textIn(parts: Json): string {
  return parts.map((part: Json) => (part.type === "text" ? part.text : "")).join("\n");
}

/** Fails unless the text parts hold each of these. `what` names the parts. */
export function mustSay(t: Tester, parts: Json, words: string[], what: string): void {
  const missing = words.find((each) => !textIn(parts).includes(each));
  t.assert(
    missing === undefined,
    `${what} should have the text ${show(missing)}, but is ${show(parts, 300)}.`,
  );
}
