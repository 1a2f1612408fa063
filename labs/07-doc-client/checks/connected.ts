import { type Script, ScriptedServer, someTool, type Tester } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

/** The student's client, connected to a server that follows the script. */
export async function connected(t: Tester, script: Script) {
  const server = new ScriptedServer(t, script);
  const client = await t.transcript.routine(() =>
    t.harness<typeof Harness>().connect(server.connection),
  );
  return { server, client };
}

/** Between four and six seeded items. */
export function several<T>(t: Tester, make: () => T): T[] {
  return Array.from({ length: t.random.int(4, 6) }, make);
}

export function someResource(t: Tester) {
  const name = t.random.name();
  return { name, uri: `docs://documents/${name}`, title: t.random.text(), size: 0 };
}

export function someCompletionParams(t: Tester, value = t.random.name()) {
  return {
    ref: { type: "ref/prompt" as const, name: t.random.name() },
    argument: { name: "id", value },
  };
}

/** The four lists: the function that returns each, its TODO, its capability, and an item of it. */
export const LISTINGS = [
  { list: "tools", call: "listTools", about: "2 listTools", feature: "tools", item: someTool },
  {
    list: "prompts",
    call: "listPrompts",
    about: "3 listPrompts",
    feature: "prompts",
    item: (t: Tester) => ({ name: t.random.name(), description: t.random.text(), arguments: [] }),
  },
  {
    list: "resources",
    call: "listResources",
    about: "5",
    feature: "resources",
    item: someResource,
  },
  {
    list: "resourceTemplates",
    call: "listTemplates",
    about: "6 listTemplates",
    feature: "resources",
    item: (t: Tester) => ({
      name: t.random.name(),
      uriTemplate: `docs://${t.random.name()}/{id}`,
      mimeType: "text/plain",
    }),
  },
] as const;
