import type { Json, Tester } from "../../../grader/author.ts";
import {
  Refusal,
  type Script,
  ScriptedServer,
  someTool,
} from "../../07-doc-client/checks/scripted-server.ts";
import type { Inventory } from "../surface-map.ts";
import type * as Harness from "./harness.ts";

export type List = keyof Inventory;

export const LISTS: List[] = ["tools", "resources", "resourceTemplates", "prompts"];
export const ALL_CLAIMED = { tools: {}, resources: {}, prompts: {} };

export const noSuchMethod = () => new Refusal(-32601, "Method not found");

/** The student's functions, on a client that is connected to a server that follows the script. */
export async function mapperOf(t: Tester, script: Script) {
  const server = new ScriptedServer(t, script);
  const mapper = await t.transcript.routine(() => t.harness<typeof Harness>().connect(server.line));
  return { server, mapper };
}

/** Four lists of different lengths, and what a map should record of them. */
export function stock(t: Tester): { lists: Record<List, Json[]>; has: Record<List, string[]> } {
  const sizes = t.random.shuffle([3, 4, 5, 6]);
  const some = (make: () => Json) =>
    Array.from({ length: Number(sizes.pop()) }, () => ({ ...make(), title: t.random.text() }));
  const name = () => t.random.name();
  const lists = {
    tools: some(() => someTool(t)),
    resources: some(() => ({ name: name(), uri: `notes://${name()}` })),
    resourceTemplates: some(() => ({ name: name(), uriTemplate: `notes://${name()}/{id}` })),
    prompts: some(() => ({ name: name() })),
  };
  const has = {
    tools: lists.tools.map(({ name }) => name),
    resources: lists.resources.map(({ uri }) => uri),
    resourceTemplates: lists.resourceTemplates.map(({ uriTemplate }) => uriTemplate),
    prompts: lists.prompts.map(({ name }) => name),
  };
  return { lists, has };
}
