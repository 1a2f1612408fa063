import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { INSPECTOR } from "../../../grader/cli/inspect.ts";
import { esbuild, REQUIRE_BANNER } from "../../../grader/engine/build/cache.js";
import { SOLUTIONS } from "../../../grader/engine/course/paths.ts";
import { withNewerNode } from "../../../grader/engine/run/npx.ts";
import { MCPLAB, type Row, timeRatio } from "../measure.ts";

const WHERE = `console.log(JSON.stringify([process.execPath, require("which").sync("mcp-inspector")]))`;

/** Both callers and the server run on the Node that the Inspector needs. Neither pays for npx. */
export default async function* (): AsyncGenerator<Row> {
  const { stdout } = await execa("npx", [...withNewerNode(INSPECTOR), "--", "node", "-e", WHERE]);
  const [node, inspector]: [string, string] = JSON.parse(stdout);
  const folder = mkdtempSync(join(tmpdir(), "mcplab-bench-"));
  const server = join(folder, "echo.mjs");
  await esbuild().build({
    entryPoints: [join(SOLUTIONS, "05-first-server/main.ts")],
    outfile: server,
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: REQUIRE_BANNER },
  });

  const echo = (args: string[]) => async () => {
    const run = await execa(node, args);
    if (!run.stdout.includes("hello")) throw new Error(`${run.command} printed ${run.stdout}`);
  };
  const request = "--method tools/call --tool-name echo --tool-arg message=hello".split(" ");
  yield timeRatio(
    "One cold `call` of lab 05's bundled server, beside the Inspector's CLI",
    echo([MCPLAB, "call", server, "echo", "message=hello"]),
    echo([inspector, "--cli", node, server, ...request]),
    0.5,
  );
  rmSync(folder, { recursive: true });
}
