import { readFileSync } from "node:fs";
import {
  brief,
  type Check,
  eraCheck,
  exitCheck,
  inEachEra,
  type OpenedServer,
  openAfterDiscover,
  startServer,
  type Tester,
} from "../../../grader/author.ts";

const PLACES = { serving: "stockroom.ts serveStockroom", factory: "stockroom.ts createStockroom" };

/** How an import of a 1.x module looks once it is bundled, and in the source. */
const OLD_IN_BUNDLE = /\)\("(@modelcontextprotocol\/sdk[^"]*)"\)/;
const OLD_IN_SOURCE = /\b(?:from|import)\s*\(?\s*["'](@modelcontextprotocol\/sdk[^"']*)["']/;
const COMMENTS = /\/\*[\s\S]*?\*\/|\/\/.*/g;

const firstBundle = (): { text?: string } => ({});

/** The bundle as it was before any of it ran, since a program can rewrite its own file. */
function bundleOf(t: Tester): string {
  const bundle = t.shared(firstBundle);
  bundle.text ??= readFileSync(t.programPath("main"), "utf8");
  return bundle.text;
}

function oldImport(t: Tester): string | undefined {
  // An import of a type, or one that is not used, is only in the source.
  const source = t.code?.get("10-migrate/stockroom.ts")?.text.replace(COMMENTS, "") ?? "";
  return (OLD_IN_BUNDLE.exec(bundleOf(t)) ?? OLD_IN_SOURCE.exec(source))?.[1];
}

const hasItsTools = (_t: Tester, server: OpenedServer) => server.mustList("tools", "check_stock");

/** A handler may start a timer, so each tool runs. What it answers is for other checks to judge. */
const exits = exitCheck(PLACES.serving, async (t, server) => {
  await hasItsTools(t, server);
  for (const name of ["check_stock", "take_parts", "stocktake"]) {
    await server.wire.request("tools/call", { name, arguments: { part: "bolt" } });
  }
});

export const moving: Check[] = [
  {
    id: "new-packages",
    title: "It runs without the 1.x package",
    category: "lifecycle",
    points: 2,
    about: PLACES.factory,
    rule: brief("Nothing imports @modelcontextprotocol/sdk any more."),
    nudge: "Start with the imports. Which row of the brief's table replaces each one?",
    outline:
      "Import from @modelcontextprotocol/server and its /stdio. Turn `tool`, `resource` and " +
      "`prompt` into `registerTool` and so on. Build the server in a function, and pass that " +
      "to `serveStdio`. `StdioServerTransport` still compiles on 2.x, but serves only the old " +
      "era.",
    async run(t) {
      const module = oldImport(t);
      t.assert(!module, `Your code still imports ${module}, which is the 1.x SDK.`);
      await inEachEra(t, (server) => hasItsTools(t, server));
    },
  },
  eraCheck("modern", 6, PLACES, hasItsTools),
  { ...eraCheck("legacy", 2, PLACES, hasItsTools), keeps: true },
  {
    id: "falls-back",
    title: "A client may ask server/discover and then choose initialize",
    category: "lifecycle",
    points: 2,
    about: PLACES.serving,
    rule: brief(
      "The server answers initialize after server/discover, and then serves the old era.",
    ),
    nudge:
      "The SDK discards the server that answered server/discover. What does your function return the second time?",
    outline:
      "Call `new McpServer` and register everything inside the function that `serveStdio` gets.",
    async run(t) {
      const server = await openAfterDiscover(t, await startServer(t));
      await hasItsTools(t, server);
      await server.mustList("resources", "stock://parts");
      await server.mustList("prompts", "reorder");
    },
  },
  {
    ...exits,
    keeps: true,
    run(t) {
      bundleOf(t);
      return exits.run(t);
    },
  },
];
