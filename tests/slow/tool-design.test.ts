import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { complaints, graded } from "../support/code.ts";

test("a server of --command is handed a folder in each era, and is graded on it", async () => {
  const main = join(ROOT, "solutions/21-tool-design/main.ts");
  const command = { command: process.execPath, args: ["--import", "tsx", main], cwd: ROOT };
  const only = ["finds", "write-arguments"];
  const lab = await graded("21-tool-design", new Map(), { command, only });
  expect(complaints(lab)).toEqual([]);
  expect(lab.checks.map(({ id }) => id)).toEqual(expect.arrayContaining(only));
});
