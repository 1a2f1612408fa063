import {
  Refusal,
  type Script,
  ScriptedServer,
  someTool,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const ALL_CLAIMED = { tools: {}, resources: {}, prompts: {} };

export const noSuchMethod = () => new Refusal(-32601, "Method not found");

/** The student's functions, on a client that is connected to a server that follows the script. */
export async function mapperOf(t: Tester, script: Script) {
  const server = new ScriptedServer(t, script);
  const mapper = await t.transcript.routine(() =>
    t.harness<typeof Harness>().connect(server.connection),
  );
  return { server, mapper };
}

/** Four lists of different lengths, and what a map should record of them. */
export function stock(t: Tester) {
  const sizes = t.random.shuffle([3, 4, 5, 6]);
  const some = <Item>(make: () => Item) =>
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
