// A server that runs in place shares the sandbox's file descriptor 1, which must count as its wire.

import { expect, test } from "vitest";
import { complaints, edited, graded } from "../support/code.ts";

const LAB = "06-doc-server";

function gradedWith(start) {
  const from = "serveStdio(() => createDocServer(documents));";
  const imports = `import { execFileSync } from "node:child_process";
    import { writeSync } from "node:fs"; import * as z`;
  const file = "doc-server.ts";
  const edits = [
    { file, from, to: `${start}; ${from}` },
    { file, from: "import * as z", to: imports },
  ];
  return graded(LAB, edited(LAB, ...edits), { only: ["reads", "edits", "wire-rules"] });
}

test.each([
  ["a line", 'writeSync(1, "noise\\n")'],
  ["half a line", 'writeSync(1, "noise")'],
  ["a child's output", `execFileSync(process.execPath, ["-p", "'noise'"], { stdio: "inherit" })`],
])("%s on descriptor 1 fails the wire rules, and nothing else", async (_what, start) => {
  expect(complaints(await gradedWith(start))).toEqual([
    expect.stringMatching(/^wire-rules.*"noise"/),
  ]);
});

test.each([
  ["a log on descriptor 2", 'writeSync(2, "noise\\n")'],
  [
    "sending every message by descriptor 1",
    "process.stdout.write = (text) => !!writeSync(1, text)",
  ],
])("%s costs nothing", async (_what, start) => {
  expect(complaints(await gradedWith(start))).toEqual([]);
});
