// Lab 25 with the real npm: other right answers, careless files, and the learner's own commands.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codeOf } from "../../grader/engine/pick/code.ts";
import { openArchive } from "../../grader/engine/pick/zip.ts";
import { complaints, edited, graded, solved, withStatus } from "../support/code.ts";
import { read, readJson, tree } from "../support/files.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";

const LAB = "25-ship";
const textOf = (file: string) => solved(`${LAB}/package/${file}`);
const edit = (file: string, from: string, to: string) => ({ file: `package/${file}`, from, to });
const whole = (file: string, to: string) => edit(file, textOf(file), to);
const withFields = (file: string, fields: object) =>
  whole(file, JSON.stringify({ ...JSON.parse(textOf(file)), ...fields }));

const OVER_FETCH = `
  import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
  import { createMcpHandler } from "@modelcontextprotocol/server";
  export async function connect(createServer, revision) {
    const handler = createMcpHandler(() => createServer());
    const versionNegotiation = revision === "2026-07-28" ? { mode: "auto" } : undefined;
    const client = new Client({ name: "x", version: "1" }, { versionNegotiation });
    const fetch = (url, init) => handler.fetch(new Request(url, init));
    await client.connect(new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }));
    await client.listTools();
    return client;
  }`;

const ALL_BUILT_IN = `#!/usr/bin/env -S node --no-warnings
  import { serveStdio } from "@modelcontextprotocol/server/stdio";
  import shows from "../data/shows.json" with { type: "json" };
  import own from "../package.json" with { type: "json" };
  import { BoxOffice } from "./box-office.ts";
  import { readSettings } from "./settings.ts";
  import { createServer } from "./ticket-server.ts";
  const office = new BoxOffice(shows, readSettings(process.env));
  serveStdio(() => createServer(office, own.version));`;

test.each([
  ["a client over fetch", [whole("test/test-client.ts", OVER_FETCH)]],
  [
    "data that is built in, and a bin that is one string",
    [
      whole("src/cli.ts", ALL_BUILT_IN),
      withFields("package.json", { bin: "./dist/cli.js", files: ["dist"], dependencies: {} }),
      whole(
        "scripts/bundle-paths.ts",
        'export const bundlePaths = () => ["./manifest.json", "package.json", "dist/"];',
      ),
    ],
  ],
  [
    "a version that createRequire reads",
    [
      edit(
        "src/cli.ts",
        "import { serveStdio }",
        'import { createRequire } from "node:module";\nimport { serveStdio }',
      ),
      edit(
        "src/cli.ts",
        'readJson("package.json")',
        'createRequire(import.meta.url)("../package.json")',
      ),
    ],
  ],
  [
    "a launcher among several commands, and other spellings in the manifest",
    [
      edit("bin/go.js", "", '#!/usr/bin/env node\nimport "../dist/cli.js";'),
      withFields("package.json", {
        bin: { shows: "data/shows.json", "tickets-mcp": "bin/go.js" },
        files: ["bin", "dist/*.js", "data/shows.json", "server.json"],
      }),
      edit("manifest.json", '"entry_point": "', '"entry_point": "./'),
      edit("manifest.json", "}/dist/", `}\${/}dist\${pathSeparator}`),
      edit("manifest.json", '"max_seats"', '"__proto__"'),
      edit("manifest.json", ".max_seats", ".__proto__"),
    ],
  ],
])("%s gets full marks", async (_name, edits) => {
  expect(complaints(await graded(LAB, edited(LAB, ...edits)))).toEqual([]);
});

test("files with CRLF and a byte-order mark get full marks", async () => {
  const saved = (text: string) =>
    (text.startsWith("#!") ? "" : "\uFEFF") + text.replaceAll("\n", "\r\n");
  const folder = writeCode(scratch(), codeOf(edited(LAB), [{ folder: LAB }]), saved);
  const { exitCode, stdout } = await mcplab(["check", "ship", "--submission", folder, "--json"]);
  expect(complaints(JSON.parse(stdout).labs[0])).toEqual([]);
  expect(exitCode).toBe(0);
});

test("no script of the package runs, and nothing that it names is installed", async () => {
  const marks = scratch();
  const mark = (name: string) =>
    `node -e "fs.writeFileSync(process.argv[1], '')" "${join(marks, name)}"`;
  const scripts = (...names: string[]) => Object.fromEntries(names.map((it) => [it, mark(it)]));
  const other = tree({
    "package.json": JSON.stringify({ name: "x", version: "1.0.0", scripts: scripts("install") }),
  });
  const only = ["package-contents", "installs"];
  const gradedWith = (fields: object) =>
    graded(LAB, edited(LAB, withFields("package.json", fields)), { only });

  const packing = await gradedWith({ scripts: scripts("prepack", "prepare", "postpack") });
  expect(complaints(packing)).toEqual([]);
  for (const fields of [
    { scripts: scripts("preinstall") },
    { dependencies: { x: `file:${other}` } },
  ]) {
    const result = await gradedWith(fields);
    expect(withStatus(result, "fail")).toEqual(["installs"]);
    expect(JSON.stringify(result.checks)).not.toContain("runs npm install");
  }
  expect(readdirSync(marks)).toEqual([]);
});

test.each([
  ["package.json", ["publishable", "package-contents", "installs", "registry-agrees"], 8],
  ["server.json", ["registry-valid", "registry-agrees", "registry-settings"], 30],
  ["manifest.json", ["manifest-valid", "user-config", "bundle-runs"], 12],
])("no value anywhere in %s becomes the grader's fault", async (file, only, numRuns) => {
  const pathsIn = (value, path = []) =>
    typeof value === "object"
      ? Object.keys(value).flatMap((key) => [
          [...path, key],
          ...pathsIn(value[key], [...path, key]),
        ])
      : [];
  const paths = pathsIn(JSON.parse(textOf(file)));
  const values = [undefined, null, 7, true, "", "a\0b", "../..", [], [null], [[]], { toString: 1 }];
  const changes = fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...values));
  const property = fc.asyncProperty(changes, async ([path, value]) => {
    const json = JSON.parse(textOf(file));
    path.slice(0, -1).reduce((parent, key) => parent[key], json)[path.at(-1)] = value;
    const { checks } = await graded(LAB, edited(LAB, whole(file, JSON.stringify(json))), { only });
    expect(checks.filter(({ hung }) => hung)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
});

test("in a workspace, the package's own scripts work, and the work is handed in without the build", async () => {
  const root = solvedWorkspace(LAB);
  const folder = join(root, "labs", LAB, "package");
  const [home, cache] = [scratch(), scratch()];
  const npm = (cwd: string, ...args: string[]) =>
    execa("npm", [...args, "--offline", `--cache=${cache}`], { cwd });

  tree({ "secrets.json": "{}", ".env": "TICKET_KEY=x" }, folder);
  await npm(folder, "test");
  await npm(folder, "pack");
  await npm(folder, "run", "bundle");
  await npm(home, "install", `--prefix=${home}`, join(folder, "example-tickets-mcp-1.2.0.tgz"));
  const call = ["call", join(home, "node_modules/.bin/tickets-mcp"), "list_shows"];
  expect((await mcplab(call, { env: { TICKET_KEY: "key" } })).stdout).toContain("Carmen");

  const pathsIn = async (zip: string) => {
    const { items, close } = await openArchive(zip, 100);
    close();
    return items.map(({ path }) => path.replace(`labs/${LAB}/package/`, "")).sort();
  };
  const bundled = ["data/shows.json", "dist/cli.js", "manifest.json", "package.json"];
  expect(await pathsIn(join(folder, "tickets.mcpb"))).toEqual(bundled);

  expect((await runIn(root, "pack")).exitCode).toBe(0);
  const handedIn = await pathsIn(join(root, "submission.zip"));
  expect(handedIn).toEqual(expect.arrayContaining(["package.json", "server.json", "src/cli.ts"]));
  expect(handedIn).not.toContain("dist/cli.js");

  expect((await runIn(root, "reset", "ship")).exitCode).toBe(0);
  expect(readJson(folder, "package.json").private).toBe(true);
  expect((await runIn(root, "reset", "ship", "--undo")).exitCode).toBe(0);
  expect(read(folder, "package.json")).toBe(textOf("package.json"));
  expect(existsSync(join(folder, "dist/cli.js"))).toBe(true);
});
