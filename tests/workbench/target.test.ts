import { chmodSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCommand, readTarget, serverName } from "../../grader/workbench/target.ts";
import { splitWords } from "../../grader/workbench/words.ts";
import { tree } from "../support/files.ts";
import { mcplab } from "../support/mcplab.ts";

test.each(["doc-server", "6", "06-doc-server", "labs/06-doc-server/"])(
  "%s is a lab",
  async (typed) => {
    const { name, target } = await readTarget(typed);
    expect([name, target.args.at(-1)]).toEqual([
      "docs",
      expect.stringMatching(/labs.06-doc-server.main/),
    ]);
  },
);

test("a file runs in its own language, also with a space in its path", async () => {
  const files = {
    "a.js": "",
    "a.ts": "",
    "a.py": "",
    ".venv/bin/python": "",
    ".venv/Scripts/python.exe": "",
  };
  const folder = tree(files);
  const launch = async (name) => (await readTarget(join(folder, name))).target;
  expect(await launch("a.js")).toEqual({ command: process.execPath, args: [join(folder, "a.js")] });
  expect((await launch("a.ts")).args).toEqual([
    "--import",
    expect.stringContaining("tsx"),
    join(folder, "a.ts"),
  ]);
  expect((await launch("a.py")).command).toContain(join(folder, ".venv"));
});

test("a program runs itself, although a lab has its name or it is a script", async () => {
  const folder = tree({ server: "", "a.ts": "#!/usr/bin/env deno\n" });
  for (const path of [join(folder, "server"), join(folder, "a.ts")]) {
    chmodSync(path, 0o755);
    expect((await readTarget(path)).target).toEqual({ command: path, args: [] });
  }
  expect(readCommand(["server"]).target).toEqual({ command: "server", args: [] });
});

test("a command keeps its quoted words, backslashes and variables", async () => {
  expect((await readTarget(`A=1 uv run "my server.py" C:\\x ''`)).target).toEqual({
    command: "uv",
    args: ["run", "my server.py", "C:\\x", ""],
    env: { A: "1" },
  });
});

test("any words come back from their quoted form", () => {
  const quoted = (word) => `'${word.replaceAll("'", `'"'"'`)}'`;
  const holds = (words) => {
    expect(splitWords(words.map(quoted).join(" "))).toEqual(words);
  };
  fc.assert(fc.property(fc.array(fc.string()), holds), { seed: 15 });
});

test.each([
  [["npx", "-y", "@scope/server-memory@1.2.3"], "server-memory"],
  [["node", "/home/me/weather/dist/index.js"], "weather"],
  [["python", "/home/me/my notes.py"], "my-notes"],
])("%j is named %s", (words, name) => expect(serverName(words)).toBe(name));

test.each([
  ["doc-sever", {}, "Did you mean doc-server?"],
  ["./missing.ts", {}, "no file ./missing.ts"],
  ["docs", {}, "is a folder"],
  ["cd x && node a.js", {}, "No shell"],
  ['node "a', {}, "not closed"],
  ["http", {}, "run http --http 3000"],
  ["node a.js", { solution: true }, "--solution goes with a lab"],
  ["6", { header: ["a: b"] }, "--header goes with a URL"],
  ["", {}, "Name a lab"],
])("%j %j is refused", async (typed, options, message) => {
  await expect(readTarget(typed, options)).rejects.toThrow(message);
});

test("config gives a command absolute paths, and a URL the entry that its host takes", async () => {
  const cwd = tree({ "notes.js": "" });
  const { notes } = JSON.parse(
    (await mcplab(["config", "node notes.js -v"], { cwd })).stdout,
  ).mcpServers;
  expect(notes).toEqual({
    command: expect.stringMatching(/[\\/]node/),
    args: [expect.stringMatching(/tést.*notes\.js$/), "-v"],
  });
  const url = "http://localhost:3000/mcp";
  const { stdout } = await mcplab(["config", url, "--host", "vscode"]);
  expect(JSON.parse(stdout)).toEqual({ servers: { localhost: { type: "http", url } } });
  expect((await mcplab(["config", url])).stderr).toContain("Connectors");
});
