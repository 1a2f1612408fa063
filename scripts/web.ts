import { join } from "node:path";
import { execa } from "execa";
import which from "which";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome"];

export function browserPath(): string {
  const path = BROWSERS.map((it) => which.sync(it, { nothrow: true })).find(Boolean);
  if (!path) throw new Error(`This test needs one of these on PATH: ${BROWSERS}`);
  return path;
}

/** Starts `mcplab web` in a scratch workspace, and resolves once it has said where it listens. */
export async function startWeb(workspace: string, port = 0) {
  const server = execa(process.execPath, ["bin/mcplab.js", "web", "--port", String(port)], {
    cwd: workspace,
    env: { MCPLAB_STATE: join(workspace, ".mcplab"), FORCE_COLOR: undefined },
    reject: false,
    stderr: "inherit",
  });
  const stop = async () => {
    server.kill();
    await server;
  };
  const [printed, url] = await new Promise<RegExpMatchArray>((resolve, reject) => {
    let text = "";
    server.stdout.on("data", (chunk) => {
      text += chunk;
      const found = text.match(/^.*(http:\/\/127\.0\.0\.1:\d+)\//s);
      if (found) resolve(found);
    });
    server.then(() => reject(new Error(`mcplab web ended without an address:\n${text}`)));
  });
  return { url, printed, stop };
}
