import { execa } from "execa";
import { INSPECTOR } from "../../../grader/cli/inspect.ts";
import { newerNodeEnv, npxArgs } from "../../../grader/engine/run/newer-node.ts";
import { MCPLAB, type Row, timeRatio } from "../measure.ts";
import { bundledServer } from "../servers.ts";

const WHERE = `console.log(JSON.stringify([process.execPath, require("which").sync("mcp-inspector")]))`;

/** Both callers and the server run on the Node that the Inspector needs. Neither pays for npx. */
export default async function* (folder: string): AsyncGenerator<Row> {
  const { stdout } = await execa("npx", [...npxArgs(INSPECTOR), "node", "-e", WHERE], {
    env: await newerNodeEnv(),
  });
  const [node, inspector]: [string, string] = JSON.parse(stdout);
  const server = await bundledServer("05-first-server", folder);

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
}
