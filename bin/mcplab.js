#!/usr/bin/env node
// This file must run on any Node, and amid half of an update. So it imports nothing at the top, and
// has no `?.` and no `await` outside a function.

async function main() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if ((major === 20 ? minor < 19 : major < 20) || !process.getBuiltinModule) {
    throw new Error(
      `This is Node ${process.versions.node}. It takes Node 20 (20.19 or later), or 22.3 or later. Get one at https://nodejs.org`,
    );
  }

  // See grader/learn/workspace/journal.js. Every later kit must keep this path.
  const unfinished = new URL("../.mcplab/update/finish.mjs", import.meta.url);
  if (process.getBuiltinModule("node:fs").existsSync(unfinished)) {
    (await import(unfinished.href)).resume(new URL("..", import.meta.url));
    // The update may have replaced this file too.
    await import(`${import.meta.url}?updated`);
  } else {
    await import("./start.js");
  }
}

main().catch((error) => {
  console.error(`mcplab: ${error.message}`);
  process.exitCode = 2;
});
