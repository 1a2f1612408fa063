import { readFileSync } from "node:fs";
import {
  brief,
  type Check,
  eraCheck,
  including,
  inEachEra,
  type OpenedServer,
  openServer,
  startServer,
  type Tester,
} from "../../../grader/author.ts";

/** How an import of a 1.x module looks once it is bundled. */
const OLD_IMPORT = /\)\("(@modelcontextprotocol\/sdk[^"]*)"\)/;

async function hasItsTools(t: Tester, { wire }: OpenedServer): Promise<void> {
  const tools = including({ name: "check_stock" });
  t.match(await wire.result("tools/list"), { tools }, "The list of tools");
}

export const moving: Check[] = [
  {
    id: "new-packages",
    title: "It runs without the 1.x package",
    category: "lifecycle",
    points: 2,
    about: "stockroom.ts addResources",
    rule: brief("Nothing imports @modelcontextprotocol/sdk any more."),
    hints: {
      nudge: "Start with the imports. The brief has a table of what became what.",
      outline:
        "Import from @modelcontextprotocol/server and its /stdio. Then turn `tool`, `resource` and `prompt` into `registerTool` and so on.",
    },
    async run(t) {
      // This check comes first, so that the bundle is read before any of it has run.
      const [, module] = OLD_IMPORT.exec(readFileSync(t.programPath("main"), "utf8")) ?? [];
      t.assert(!module, `Your code still imports ${module}, which is the 1.x SDK.`);
      await inEachEra(t, (server) => hasItsTools(t, server));
    },
  },
  eraCheck("modern", 6, hasItsTools),
  { ...eraCheck("legacy", 2, hasItsTools), keeps: true },
  {
    id: "falls-back",
    title: "A client may ask server/discover and then choose initialize",
    category: "lifecycle",
    points: 2,
    about: "stockroom.ts serveStockroom",
    rule: brief(
      "The server answers initialize after server/discover, and then serves the old era.",
    ),
    hints: {
      nudge:
        "The SDK throws away the server that answered server/discover, and asks you for another.",
      outline:
        "Call `new McpServer` and register everything inside the function that `serveStdio` gets.",
    },
    async run(t) {
      const wire = await startServer(t);
      await wire.open("modern");
      wire.meta = undefined;
      await hasItsTools(t, await openServer(t, wire, "legacy"));
    },
  },
];
