import { join } from "node:path";
import { ROOT } from "../../grader/engine/course/paths.ts";

/** How to start a server that the MCP project publishes, such as "everything". */
export function publishedServer(name: string, ...args: string[]) {
  const main = join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [main, ...args] };
}
