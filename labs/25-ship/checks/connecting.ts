import {
  brief,
  type Check,
  parseJson,
  show,
  type Tester,
  textOf,
  textResult,
  VERSIONS,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

/** Connects to a server of the check's own. The function calls it, and gives the revision spoken. */
async function connect(t: Tester, revision: string): Promise<() => Promise<string>> {
  const result = textResult(t.random.text());
  let spoken = "";
  t.note(`connect(createServer, "${revision}")`);
  const connecting = t.harness<typeof Harness>().connect(async (lines, heard) => {
    spoken = textOf(heard);
    const id = parseJson(textOf(lines?.[0]))?.id;
    return [JSON.stringify({ jsonrpc: "2.0", id, result })];
  }, revision);
  const client = await t.until(connecting, "connect to return");
  return async () => {
    const answer = await t.until(client.call(t.random.plainName()), "the answer to a tool call");
    t.match(answer, result, "What the client got from its own createServer's server");
    return spoken;
  };
}

async function mustSpeak(t: Tester, call: () => Promise<string>, revision: string): Promise<void> {
  const spoken = await call();
  t.assert(
    spoken === revision,
    `connect was asked for ${revision}, but its client and server speak ${show(spoken)}. ` +
      "So your tests would pass without ever trying that revision.",
  );
}

export const connecting: Check[] = [
  {
    id: "connects",
    title: "connect gives a client that speaks the revision that is asked for",
    category: "lifecycle",
    points: 3,
    about: "1",
    rule: brief("The client and the server speak the revision, with no socket and no process."),
    nudge: "Both ends have a say. `server.connect(transport)` serves only 2025-11-25.",
    outline:
      "Make a linked pair. Give one end to `serveStdio(createServer, { transport })`. Connect a " +
      '`Client` to the other, with `versionNegotiation: { mode }`: "legacy", or `{ pin: revision }`.',
    async run(t) {
      const before = await t.harness<typeof Harness>().openHandles();
      for (const revision of Object.values(VERSIONS)) {
        await mustSpeak(t, await connect(t, revision), revision);
      }
      const after = await t.harness<typeof Harness>().openHandles();
      t.assert(
        Number(after) <= Number(before),
        "connect opened a socket or started a process. Stay in memory.",
      );
    },
  },
  {
    id: "own-connections",
    title: "Each call of connect makes its own connection",
    category: "lifecycle",
    points: 1,
    about: "1",
    rule: brief("Each call makes its own connection, to a server from its own createServer."),
    nudge: "Tests run side by side. Does your connect keep anything between its calls?",
    outline: "Make the transports and the client inside the function, and keep none outside it.",
    async run(t) {
      const { legacy, modern } = VERSIONS;
      const calls = await Promise.all([modern, legacy, modern, legacy].map((it) => connect(t, it)));
      calls.push(await connect(t, legacy));
      for (const call of calls) await call();
    },
  },
];
