import {
  brief,
  type Check,
  inAnyOrder,
  type Json,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { newSeeds, officialClient, PEERS, peerId, said, type Transport } from "./ends.ts";

const TOOLS = ["echo", "greet", "hold", "job", "peek", "report", "route", "touch"];

async function allTools(t: Tester, client: Json): Promise<string[]> {
  const names: string[] = [];
  let cursor: string | undefined;
  do {
    const page: Json = await t.blame(
      client.listTools(cursor ? { cursor } : undefined),
      "Its listTools",
    );
    names.push(...page.tools.map((tool: Json) => tool.name));
    cursor = page.nextCursor;
  } while (cursor && names.length <= TOOLS.length);
  return names;
}

export function officialClients(transport: Transport): Check[] {
  return PEERS.map((peer) => ({
    id: `server-${peerId(peer, transport)}`,
    title: `The ${peer.sdk} client uses your server over ${transport}, on ${VERSIONS[peer.era]}`,
    category: "transport",
    points: 4,
    rule: brief(
      "An official client can list, call, read, get a prompt, complete, and answer a form.",
    ),
    hints: {
      nudge:
        "Each step of this exchange belongs to one wrapper. Which one is missing, or unfinished?",
      outline:
        "Forms need `withRoundTrips`, and in a session `withAsking` too. Suggestions need `withCompletion`.",
    },
    async run(t) {
      const [seeds, text, name] = [newSeeds(t), t.random.name(), t.random.name()];
      const client = await officialClient(t, peer, transport, seeds, () => ({
        action: "accept",
        content: { name },
      }));
      async function gets(method: string, params: object, expected: object): Promise<void> {
        t.match(
          await t.blame(client[method](params), `Its ${method}`),
          expected,
          `What its ${method} got`,
        );
      }
      const echo = `${seeds.word}: ${text}`;

      t.match(await allTools(t, client), inAnyOrder(TOOLS), "The list of tools");
      await gets("callTool", { name: "echo", arguments: { text } }, said(seeds, text));
      await gets(
        "callTool",
        { name: "route", arguments: { region: `${text} é` } },
        said(seeds, `${text} é`),
      );
      await gets("callTool", { name: "greet", arguments: {} }, said(seeds, `Hello ${name}`));
      await gets("readResource", { uri: `notes://${text}` }, { contents: [{ text: echo }] });
      await gets(
        "getPrompt",
        { name: "ask", arguments: { topic: text } },
        { messages: [{ content: { text: echo } }] },
      );
      const typing = {
        ref: { type: "ref/prompt", name: "ask" },
        argument: { name: "topic", value: text },
      };
      await gets("complete", typing, { completion: { values: [text + seeds.word] } });
    },
  }));
}
