import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { codeOf } from "../../grader/engine/pick/code.ts";
import { referenceOf, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { runCommand } from "../../grader/workbench/lab-command.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";
import { SDK_SERVER } from "../workbench/sdk-server.js";

const EVERYTHING = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const call = (args, options = {}) => mcplab(["call", ...args, "--timeout", "120"], options);

function printed(stream, pattern) {
  let text = "";
  return new Promise((resolve) =>
    stream.on("data", (chunk) => {
      text += chunk;
      if (pattern.test(text)) resolve(text);
    }),
  );
}

describe.each(["2025-11-25", "2026-07-28"])("on stdio, in %s", (revision) => {
  test("a person answers an elicitation, or declines", async () => {
    const answer = async (input) =>
      JSON.parse((await call([SDK_SERVER, "book", "--revision", revision], { input })).stdout);
    expect(await answer("yes\n2\n\nno\n")).toEqual({
      action: "accept",
      content: { seats: 2, window: false },
    });
    expect(await answer("no\n")).toEqual({ action: "decline" });
  });

  test("Ctrl+C cancels the call", async () => {
    const running = call([SDK_SERVER, "work", "steps=2", "pause=600000", "--revision", revision]);
    await printed(running.stderr, /progress 1\/2/);
    running.kill("SIGINT");
    const { exitCode, stderr } = await running;
    expect([exitCode, stderr]).toEqual([
      130,
      expect.stringContaining("stderr: work was cancelled"),
    ]);
  });
});

test("a silent call is cancelled at the time limit", async () => {
  const args = ["call", SDK_SERVER, "work", "steps=1", "pause=600000", "--timeout", "10"];
  const { exitCode, stderr } = await mcplab(args);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("silent for 10 s")]);
});

describe("server-everything", () => {
  test.each([
    [[], /get-sum a=number b=number.*demo:\/\/.*\/args-prompt city=string/s],
    [["get-sum", "a=2", "b=3.5"], /is 5\.5/],
    [["get-tiny-image"], /\[image: image\/png, \d+ bytes\]/],
    [["demo://resource/dynamic/text/1"], /Resource 1/],
    [["/args-prompt", "city=Oslo"], /^user: .*Oslo/],
    [["get-env"], /"SOME_TOKEN": "\[hidden\]"/],
  ])("answers %j", async (words, shown) => {
    const { stdout, exitCode } = await call([EVERYTHING, ...words], {
      env: { SOME_TOKEN: "s3cr3t-t0ken" },
    });
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(shown)]);
  });

  test("over HTTP its form is filled in", async () => {
    const spare = createServer();
    await once(spare.listen(0, "127.0.0.1"), "listening");
    const { port } = spare.address();
    await once(spare.close(), "close");
    const server = execa(process.execPath, [EVERYTHING, "streamableHttp"], {
      env: { PORT: port },
      reject: false,
    });
    onTestFinished(() => void server.kill());
    await printed(server.stderr, /listening/);
    const input = `yes\nAda\n${"\n".repeat(30)}`;
    const { stdout } = await call([`http://127.0.0.1:${port}/mcp`, "trigger-elicitation-request"], {
      input,
    });
    expect(stdout).toContain('"name": "Ada"');
  });
});

test("lab 02's notebook answers at the end of part A, with labs 03 and 04 untouched", async () => {
  const root = makeWorkspace(scratch());
  writeCode(join(root, "labs"), referenceOf([{ folder: "01-json-rpc" }]));
  const note = () => call(["server", "save_note", "title=a", "text=b"], { root });
  expect((await note()).stderr).toMatch(/TODO A7 at labs\/02-server\/policy.ts/);

  const partA = skeletonCode((label) => label.startsWith("A"));
  writeCode(join(root, "labs"), codeOf(partA, [{ folder: "02-server" }]));
  expect(await note()).toMatchObject({ exitCode: 0, stdout: "Saved. There are 2 notes." });
  const listing = await call(["server"], { root });
  expect([listing.stdout, listing.stderr]).toEqual([
    expect.stringContaining("save_note"),
    expect.stringContaining("TODO B2"),
  ]);

  const demo = await mcplab(["run", "server"], { root });
  expect(demo.exitCode).toBe(0);
  expect(demo.stdout).toMatch(/Saved.*-32602.*-32600.*list_changed.*That was part A/s);
});

test.each([
  "stdio",
  "first-server",
  "doc-server",
  "surface",
  "migrate",
  "long-calls",
  "stateless",
  "round-trips",
  "capstone",
])("the reference of %s is listed", async (lab) => {
  expect((await call([lab, "--solution"])).stdout).toMatch(/\nTools\n {2}\w+/);
});

test("doctor takes a lab and a file", async () => {
  for (const target of [["server", "--solution"], [SDK_SERVER]]) {
    const { stdout } = await mcplab(["doctor", ...target, "--json", "--timeout", "60"]);
    expect(JSON.parse(stdout).surfaces[0].lists.tools.standing).toBe("backed");
  }
});

test("the commands that lab 23 prints work, and a refusal names the missing scope", async () => {
  const { command, args } = runCommand(await loadLab("remote"), { solution: true });
  const server = execa(command, args, { reject: false });
  onTestFinished(() => void server.kill());
  const text = await printed(server.stdout, /try:/);
  const [ada, bob] = [...text.matchAll(/^node mcplab call (\S+) (--header) "(.+)"/gm)].map((it) =>
    it.slice(1),
  );

  const deletion = [...ada, "delete_draft", "title=plan", "--revision", "2025-11-25"];
  expect((await call(deletion, { input: "yes\n" })).stdout).toBe('Deleted "plan".');
  const bobs = JSON.parse((await call([...bob, "list_drafts"])).stdout);
  expect(bobs).toEqual([{ title: "plan", text: "Ask for for a raise." }]);
  const refused = await call([...bob, "save_draft", "title=a", "text=b"]);
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/403.*scope="drafts:write"/),
  ]);
});
