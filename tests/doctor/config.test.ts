import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { checkConfig } from "../../grader/workbench/doctor/config/check.ts";
import { startServers } from "../../grader/workbench/doctor/config/start.ts";
import { tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { brokenRules, FAULTY_SERVER, OPTIONS } from "./support.ts";

const DESKTOP = "claude_desktop_config.json";
const VSCODE = ".vscode/mcp.json";
const GOOD = { command: process.execPath, args: [FAULTY_SERVER] };
const listing = (entry, key = "mcpServers") => JSON.stringify({ [key]: { notes: entry } }, null, 2);
const starting = (...args) => listing({ ...GOOD, args });
const unescaped = (command) => listing({ command: "X" }).replace("X", command);
const withArgs = (...args) => ({ ...GOOD, args: [FAULTY_SERVER, ...args] });

const REMOTE = { type: "http", url: "https://notes.invalid/mcp" };
const bearing = (token) => ({ ...REMOTE, headers: { Authorization: `Bearer ${token}` } });
// For another system no command is looked up, so Docker need not be installed.
const OTHER_SYSTEM = { platform: process.platform === "win32" ? "posix" : "windows" };
const docker = (line, env) => listing({ command: "docker", args: line.split(" "), env });
const inProject = (entry) =>
  JSON.stringify({ projects: { "/a": { mcpServers: { notes: entry } } } });

function check(name, content, options = {}, folder = scratch()) {
  return checkConfig(join(tree({ [name]: content }, folder), name), options).result;
}

test.each([
  ["config-invalid-json", DESKTOP, listing(GOOD).replace("]", "],"), /trailing comma/],
  ["config-invalid-json", DESKTOP, listing(GOOD).slice(0, -1), /\} is missing/],
  ["config-invalid-json", DESKTOP, `// mine\n${listing(GOOD)}`, /comments/],
  ["config-invalid-json", DESKTOP, "{“mcpServers”: {}}", /straight/],
  ["config-invalid-json", DESKTOP, " \n", /empty/],
  ["config-backslashes", DESKTOP, unescaped("C:\\Users\\node.exe"), /backslash/],
  ["config-backslashes", DESKTOP, unescaped("C:\\tools\\node.exe"), /control/],
  ["config-bom", DESKTOP, `\ufeff${listing(GOOD)}`, /byte order mark/],
  ["config-bom", DESKTOP, Buffer.from(`\ufeff${listing(GOOD)}`, "utf16le"), /UTF-16/],
  ["config-bom", DESKTOP, Buffer.from(listing(withArgs("café")), "latin1"), /not UTF-8/],
  ["config-relative-path", DESKTOP, starting("build/index.js"), /absolute/],
  ["config-relative-path", DESKTOP, listing({ command: "./server" }), /absolute/],
  ["config-relative-path", DESKTOP, starting("~/s.js"), /~/],
  ["config-relative-path", DESKTOP, starting("--directory", ".", "s.py"), /"\."/],
  ["config-relative-path?", ".mcp.json", starting("./s.js"), /started/],
  ["config-missing-file", DESKTOP, starting(`${FAULTY_SERVER}.js`), /not exist/],
  ["config-command-not-on-path", DESKTOP, listing({ command: "no-such-launcher" }), /PATH/],
  ["config-windows-npx-shim?", DESKTOP, listing({ command: "npx", args: ["C:/notes"] }), /cmd/],
  ["config-env-not-expanded", DESKTOP, listing(withArgs("--key=$API_KEY")), /\$API_KEY/],
  ["config-env-not-expanded", ".mcp.json", listing(withArgs("%API_KEY%")), /%API_KEY%/],
  [
    "config-env-not-expanded",
    DESKTOP,
    listing({ ...withArgs("KEY"), env: { KEY: "k" } }),
    /word KEY/,
  ],
  ["config-wrong-top-key", DESKTOP, listing(GOOD, "servers"), /under "mcpServers"/],
  ["config-wrong-top-key", VSCODE, listing(GOOD), /under "servers"/],
  ["config-wrong-top-key", DESKTOP, JSON.stringify({ notes: GOOD }), /top of the file/],
  ["config-url-in-stdio-file", DESKTOP, listing({ url: REMOTE.url }), /Connectors/],
  ["config-wrong-file", ".claude/settings.json", listing(GOOD), /\.mcp\.json/],
  ["config-wrong-file", ".vscode/settings.json", listing(GOOD), /\.vscode\/mcp\.json/],
  ["config-wrong-file", `${DESKTOP}.txt`, listing(GOOD), /Edit Config/],
  ["config-wrong-file?", "settings.json", listing(GOOD), /settings file/],
  ["config-entry", DESKTOP, listing({ command: "node server.js" }), /no shell/],
  ["config-entry", DESKTOP, starting(`"${FAULTY_SERVER}"`), /quotes/],
  ["config-entry", DESKTOP, listing({ ...GOOD, args: "s.js" }), /^args should be/],
  ["config-entry", DESKTOP, listing(null), /should be/],
  ["config-entry", DESKTOP, '{"mcpServers": []}', /maps each/],
  ["config-entry", ".mcp.json", listing({ url: REMOTE.url }), /"type"/],
  ["config-duplicate-key?", DESKTOP, listing(GOOD).replace("{", '{"mcpServers": {},'), /twice/],
  ["config-entry", ".claude.json", inProject({ command: "node server.js" }), /no shell/],
  ["config-entry", ".mcp.json", listing({ ...REMOTE, type: "stdio" }), /"http"/],
  ["config-entry", ".mcp.json", listing({ ...GOOD, type: "http" }), /"stdio"/],
  ["config-entry", ".mcp.json", listing({ ...REMOTE, url: "unix:///a.sock" }), /start with http/],
  ["config-entry?", ".mcp.json", listing({ ...REMOTE, type: "sse" }), /other transport/],
  ["config-entry?", DESKTOP, listing(withArgs("--port 80")), /as two/],
  [
    "config-entry?",
    ".cursor/mcp.json",
    listing({ command: `\${userHome}/npm`, args: ["start"] }),
    /--silent/,
  ],
  ["config-env-not-expanded", ".mcp.json", listing(bearing("$TOKEN")), /\$TOKEN/],
  ["config-env-not-expanded", ".mcp.json", listing(bearing(`\${env:TOKEN}`)), /Write \$\{NAME/],
  ["config-env-not-expanded", ".cursor/mcp.json", listing(bearing(`\${TOKEN}`)), /env:NAME/],
  ["config-env-not-expanded", VSCODE, listing(bearing(`\${input:key}`), "servers"), /"inputs"/],
  ["config-env-not-expanded?", ".mcp.json", listing({ ...GOOD, envFile: ".env" }), /envFile/],
  ["config-variable-unset?", ".mcp.json", listing(bearing(`\${NO_SUCH_NAME}`)), /not set/],
  ["config-missing-file", VSCODE, listing({ ...GOOD, args: ["./s.js"] }, "servers"), /workspace/],
  [
    "config-missing-file",
    VSCODE,
    listing({ ...GOOD, envFile: `\${workspaceFolder}/.env` }, "servers"),
    /\.env/,
  ],
  ["config-no-servers?", DESKTOP, "{}", /no server/],
])("%s in %s, case %#", (rule, name, content, words) => {
  const result = check(name, content);
  expect(brokenRules(result)).toBe(rule);
  expect(result.findings[0].message).toMatch(words);
});

test.each([
  [DESKTOP, listing(GOOD).replaceAll("\n", "\r\n")],
  [DESKTOP, listing(withArgs("@scope/server@1.2", "https://notes.invalid/a.js", "a\nb"))],
  [DESKTOP, listing({ ...withArgs("-e", "KEY"), env: { KEY: "pa$SWORD1" } })],
  [DESKTOP, starting("--directory", dirname(FAULTY_SERVER), "run", "server.py")],
  [DESKTOP, listing({ command: "cmd", args: ["/c", "npx", "-y", "server"] })],
  [".mcp.json", listing(withArgs(`\${API_KEY:-none}`))],
  [".mcp.json", listing(REMOTE)],
  [
    VSCODE,
    listing(bearing(`\${input:key}`), "servers").replace("{", '{"inputs": [{"id": "key"},],'),
  ],
  ["Code/User/profiles/-1a/mcp.json", `// mine\n${listing(GOOD, "servers")}`],
  [VSCODE, listing({ type: "http", url: "unix:///tmp/a.sock#/mcp" }, "servers")],
  [VSCODE, listing({ type: "http", url: "pipe:///pipe/a" }, "servers")],
  [".cursor/mcp.json", listing(bearing(`\${env:TOKEN}`))],
  [".mcp.json", listing(bearing("pa$SWORD1"))],
  [".claude.json", inProject(GOOD)],
  ["any name.json", listing(GOOD, "servers")],
])("a right %s has no finding, case %#", (name, content) => {
  expect(check(name, content).findings).toEqual([]);
});

test.each([
  ["run --rm shelf:1", "config-container", /needs "-i"/],
  ["run -v a:b shelf:1 -i", "config-container", /needs "-i"/],
  ["exec -it shelf node s.js", "config-container", /terminal/],
  ["run -i -d shelf", "config-container", /-d/],
  ["run -i shelf", "config-container?", /"KEY" of "env"/, { KEY: "k" }],
  ["run --rm -e KEY --name=a -i shelf -t -d", "", /^$/, { KEY: "k" }],
  ["compose run --rm shelf", "", /^$/],
])("docker %s", (line, rules, words, env) => {
  const result = check(DESKTOP, docker(line, env), OTHER_SYSTEM);
  expect(brokenRules(result)).toBe(rules);
  expect(result.findings[0]?.message ?? "").toMatch(words);
});

test("VS Code reads .mcp.json, and starts servers in the workspace", () => {
  const folder = tree({ "s.js": "", ".env": "" });
  const entry = { ...GOOD, args: ["./s.js"] };
  const withEnv = listing({ ...entry, envFile: ".env" }, "servers");
  expect(check(VSCODE, withEnv, {}, folder).findings).toEqual([]);
  for (const content of [`// mine\n${listing(entry)}`, JSON.stringify({ notes: entry })])
    expect(check(".mcp.json", content, { host: "vscode" }, folder).findings).toEqual([]);
});

test("the file that the MSIX build reads is named", () => {
  const folder = scratch();
  const own = `Local/Packages/Claude_abc/LocalCache/Roaming/Claude/${DESKTOP}`;
  expect(check(own, listing(GOOD), {}, folder).findings).toEqual([]);
  expect(check(`Roaming/Claude/${DESKTOP}`, listing(GOOD), {}, folder).findings).toMatchObject([
    { rule: "config-wrong-file", message: expect.stringContaining(join(folder, own)) },
  ]);
});

test("--start loads an envFile", async () => {
  const entry = { ...GOOD, args: ["-e", "console.error(process.env.WORD)"], envFile: ".env" };
  const folder = tree({ ".env": "# mine\r\nWORD=maple\r\n", [VSCODE]: listing(entry, "servers") });
  const file = join(folder, VSCODE);
  const { findings } = await startServers(file, checkConfig(file), OPTIONS);
  expect(findings[0].exchange).toContainEqual({ from: "note", text: "stderr: maple" });
});

test.skipIf(process.platform === "win32")(
  "a launcher that only the shell finds is named in full",
  () => {
    const launcher = join(scratch(), "launcher");
    writeFileSync(launcher, "", { mode: 0o755 });
    vi.stubEnv("PATH", dirname(launcher));
    const [desktop, terminal] = [DESKTOP, ".mcp.json"].map((name) =>
      check(name, listing({ command: "launcher" })),
    );
    vi.unstubAllEnvs();
    expect(brokenRules(desktop)).toBe("config-command-not-on-path?");
    expect(desktop.findings[0].message).toContain(launcher);
    expect(brokenRules(terminal)).toBe("");
  },
);

test("a finding gives the line, and never the secret on it", () => {
  const broken = check(
    DESKTOP,
    listing({ ...GOOD, env: { KEY: "s3cret" } }).replace('t"\n', 't" x\n'),
  );
  expect(broken.findings[0].location).toMatch(/json:9:\d+$/);
  const misshapen = check(DESKTOP, listing({ ...GOOD, env: "KEY=s3cret" }));
  expect(brokenRules(misshapen)).toBe("config-entry");
  expect(JSON.stringify([broken, misshapen])).not.toContain("s3cret");
});

test("a file that nests too deeply is refused with the reason", () => {
  expect(() => check(DESKTOP, "[".repeat(20_000))).toThrow(/nests over 256 levels/);
});

test("a file is called invalid just when JSON.parse refuses it, and nothing makes the check throw", () => {
  const file = join(scratch(), DESKTOP);
  const anyEntry = fc.oneof(
    fc.jsonValue(),
    fc.record({ command: fc.string(), args: fc.array(fc.string()), env: fc.jsonValue() }),
  );
  const spliced = fc.tuple(
    anyEntry.map((it) => listing(it)),
    fc.nat(),
    fc.constantFrom("", "", ",", "}", '"', "\\", "/", "\n"),
  );
  const property = fc.property(spliced, ([text, at, extra]) => {
    const content = text.slice(0, at % text.length) + extra + text.slice(at % text.length);
    writeFileSync(file, content);
    const { findings } = checkConfig(file).result;
    const isRefused = findings.some(
      ({ rule, server }) => !server && /invalid-json|backslashes/.test(rule),
    );
    if (isRefused) expect(() => JSON.parse(content)).toThrow();
    else JSON.parse(content);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
