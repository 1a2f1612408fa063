import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { UsageError } from "../../grader/engine/course/errors.ts";
import { packageName } from "../../grader/learn/standalone/name.ts";
import { read, readJson, snapshot, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

test.each([
  ["weather-mcp", "weather-mcp"],
  ["My Server", "my-server"],
  ["Zoë's Café (v2)", "zoes-cafe-v2"],
  [".notes_v1.2 ", "notes_v1.2"],
])("the folder %j gives the name %s", (folder, name) => {
  expect(packageName(folder, [])).toBe(name);
});

test.each([
  ["天気", "no letter from a to z"],
  ["HTTP", 'Node or npm uses the name "http"'],
  ["node", 'Node or npm uses the name "node"'],
  ["Zod", 'depends on another one called "zod"'],
  ["x".repeat(151), "over 150 characters"],
])("the folder %j is refused", (folder, reason) => {
  expect(() => packageName(folder, ["zod"])).toThrow(reason);
});

test("any folder gives a name that npm and the registry take, or a usage error", () => {
  const holds = (folder) => {
    try {
      return /^[a-z0-9][a-z0-9._-]*$/.test(packageName(folder, []));
    } catch (error) {
      return error instanceof UsageError;
    }
  };
  const folders = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }));
  fc.assert(fc.property(folders, holds), { seed: 16, numRuns: 500 });
});

test("the package, its bin and its registry entry are named after the folder", async () => {
  const folder = join(scratch(), "new", "My Weather");
  expect((await mcplab(["new", folder])).stdout).toContain("Made the package my-weather");
  const { dependencies } = readJson("package.json");
  expect(readJson(folder, "package.json")).toMatchObject({
    name: "my-weather",
    bin: { "my-weather": "dist/cli.js" },
    dependencies: { zod: dependencies.zod },
  });
  expect(readJson(folder, "server.json").packages[0].identifier).toBe("my-weather");
  expect(read(folder, ".gitignore")).toMatch(/^\.env$/m);
  expect(Object.values(snapshot(folder)).join()).not.toMatch(/my-server|mcplab/);
});

test.each([
  [".", "is not an empty folder"],
  ["README.md", "is not an empty folder"],
  ["README.md/server", "README.md is not a folder"],
  ["天気", "named after its folder"],
])("`new %s` changes nothing, and says why", async (dir, reason) => {
  const cwd = tree({ "README.md": "Mine" });
  expect(await mcplab(["new", dir], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(reason),
  });
  expect(snapshot(cwd)).toEqual({ "README.md": "Mine" });
});
