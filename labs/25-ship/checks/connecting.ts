import {
  brief,
  checkGroup,
  fieldsOf,
  handled,
  parseJson,
  show,
  type Tester,
  textOf,
  textResult,
  VERSIONS,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

/** In memory, what has not happened when the code is at rest never will. The SDK would wait a minute. */
async function promptly<T>(t: Tester, work: Promise<T>, what: string): Promise<T> {
  let isDone = false;
  handled(
    work.finally(() => {
      isDone = true;
    }),
  );
  await t.settle();
  t.assert(
    isDone,
    `${what} waits for an answer that never comes. Does a server have the other end?`,
  );
  return work;
}

/** Connects to a server of the check's own. The function calls it, and gives the revision spoken. */
async function connect(t: Tester, revision: string): Promise<() => Promise<string>> {
  const [name, result] = [t.random.plainName(), textResult(t.random.text())];
  let spoken = "";
  t.note(`connect(createServer, "${revision}")`);
  const client = await t.harness<typeof Harness>().connect(async (lines, heard) => {
    spoken = textOf(heard);
    const { id, method } = fieldsOf(parseJson(textOf(lines?.[0])));
    const tools = [{ name, inputSchema: { type: "object" } }];
    const answer = method === "tools/list" ? { tools } : result;
    return [JSON.stringify({ jsonrpc: "2.0", id, result: answer })];
  }, revision);
  return async () => {
    const answer = await promptly(t, client.call(name), "A tool call");
    t.match(answer, result, "The answer, which should come from this createServer's server,");
    return spoken;
  };
}

export const connecting = checkGroup({ category: "lifecycle", about: "1" }, [
  {
    id: "connects",
    title: "connect gives a client that speaks the revision that is asked for",
    points: 3,
    rule: brief("The client and the server speak the revision, with no socket and no process."),
    nudge: "Both ends have a say. `server.connect(transport)` serves only 2025-11-25.",
    outline:
      "Make a linked pair. Give one end to `serveStdio(createServer, { transport })`. Connect a " +
      '`Client` to the other, with `versionNegotiation: { mode }`: "legacy", or `{ pin: revision }`.',
    async run(t) {
      const before = await t.harness<typeof Harness>().openHandles();
      for (const revision of Object.values(VERSIONS)) {
        const call = await promptly(t, connect(t, revision), "connect");
        const spoken = await call();
        t.assert(
          spoken === revision,
          `connect was asked for ${revision}, but its client and server speak ${show(spoken)}. ` +
            "So your tests would pass without ever trying that revision.",
        );
      }
      const after = await t.harness<typeof Harness>().openHandles();
      t.assert(
        typeof after === "number" && typeof before === "number" && after <= before,
        "connect opened a socket or started a process. Stay in memory.",
      );
    },
  },
  {
    id: "own-connections",
    title: "Each call of connect makes its own connection",
    points: 1,
    rule: brief("Each call makes its own connection, to a server from its own createServer."),
    nudge: "Tests run side by side. Does your connect keep anything between its calls?",
    outline: "Make the transports and the client inside the function, and keep none outside it.",
    async run(t) {
      const { legacy, modern } = VERSIONS;
      const together = [modern, legacy, modern, legacy].map((revision) => connect(t, revision));
      const calls = await promptly(t, Promise.all(together), "connect");
      calls.push(await promptly(t, connect(t, legacy), "connect"));
      for (const call of calls) await call();
    },
  },
]);
