// Kits of a few files, which are quick to update.

import { installKit } from "../../grader/learn/workspace/install.ts";
import { readJson, tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";

const manifest = (dependencies) =>
  JSON.stringify({ name: "mcplab", bin: { mcplab: "bin/mcplab.js" }, dependencies });

/** Lab b builds on lab a. */
export function kit({ a = "01-a", b = "02-b", ...files } = {}) {
  return tree({
    "package.json": manifest({ one: "1", old: "1" }),
    "bin/mcplab.js": "start",
    "grader/cli/main.ts": "main",
    [`labs/${a}/checks/lab.ts`]: "checks",
    [`labs/${b}/checks/lab.ts`]: "checks",
    [`solutions/${a}/a.ts`]: "a",
    [`solutions/${a}/given.ts`]: "given",
    [`solutions/${b}/b.ts`]: `import "../${a}/a.ts";`,
    ...files,
  });
}

const older = () => kit({ "grader/gone/old.ts": "old" });
export const newer = () =>
  kit({
    a: "02-a",
    b: "01-b",
    "package.json": manifest({ one: "2", two: "1" }),
    "bin/mcplab.js": "start 2",
    "grader/cli/main.ts": "main 2",
    "solutions/02-a/a.ts": "a 2",
  });

export function workspace(references = "all") {
  const root = scratch();
  installKit(older(), root, references);
  const json = readJson(root, "package.json");
  json.dependencies.mine = "1";
  const edited = {
    "package.json": JSON.stringify(json),
    "labs/01-a/a.ts": "my a",
    "labs/01-a/notes/picture.png": Buffer.from([0xff, 0, 0xfe]),
    "labs/02-b/b.ts": Buffer.from(`import '../01-a/a.ts';\r\n// caf\xe9, not 101-a/`, "latin1"),
    "labs/shared.ts": `new URL("./01-a/a.ts"); join("..", "02-b");`,
  };
  return tree(edited, root);
}
