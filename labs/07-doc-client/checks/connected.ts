import { type Script, ScriptedServer, type Tester } from "../../../grader/author.ts";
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
