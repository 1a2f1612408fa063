import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../grader/engine/converse/random.ts";
import { Judge } from "../../grader/engine/wire/judge.ts";
import { drawStyles } from "../../grader/rig/hunt/setup.ts";
import { BUG_IDS } from "../../labs/19-bug-hunt/checks/bugs.ts";
import { Server } from "../../labs/19-bug-hunt/checks/server.ts";
import { TRAITS } from "../../labs/19-bug-hunt/checks/styles.ts";
import { VARIANTS } from "../../labs/19-bug-hunt/checks/variants.ts";
import { Probe, tests } from "../../solutions/19-bug-hunt/probe.ts";
import { read } from "../support/files.ts";
import "../../solutions/19-bug-hunt/wire-tests.ts";

const stylesOf = (seed: number) => drawStyles(new Random(seed, "styles"), TRAITS);
const word = "maple_4821";

test("any two traits occur in all four combinations, whatever the seed", () => {
  for (const seed of [1, 2, 3]) {
    const styles = stylesOf(seed);
    const traits = Object.keys(styles[0]);
    for (const [i, a] of traits.entries()) {
      for (const b of traits.slice(i + 1)) {
        expect(new Set(styles.map((style) => `${style[a]} ${style[b]}`)).size).toBe(4);
      }
    }
  }
});

test("correct servers pass the reference's tests, and break no wire rule in them", async () => {
  for (const style of [1, 2, 3, 4, 5].flatMap(stylesOf)) {
    for (const { run } of tests) {
      const [server, judge] = [new Server({ style, word }), new Judge("server")];
      const findings = [];
      await run(
        new Probe(async (lines) => {
          for (const line of lines) judge.heard(line);
          const written = server.exchange(lines);
          findings.push(...written.flatMap((line) => judge.said(line)));
          return written;
        }),
      );
      expect(findings).toEqual([]);
    }
  }
});

test("the official client can use every correct server", async () => {
  for (const style of stylesOf(1)) {
    const server = new Server({ style, word });
    const transport = {
      onmessage: undefined,
      async start() {},
      async close() {},
      async send(message) {
        for (const line of server.exchange([JSON.stringify(message)])) {
          transport.onmessage(JSON.parse(line));
        }
      },
    };
    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport);
    expect((await client.listTools()).tools.length).toBeGreaterThan(1);
    const result = await client.callTool({ name: "divide", arguments: { a: 1, b: 4 } });
    expect(result.structuredContent).toMatchObject({ quotient: 0.25 });
    const { messages } = await client.getPrompt({ name: "greet", arguments: { name: "Ada" } });
    expect(messages.at(-1).content.text).toContain("Ada");
  }
});

test("no input makes a server throw, and a correct one writes only messages", () => {
  const or = (...likely) => fc.oneof(fc.constantFrom(...likely), fc.jsonValue({ maxDepth: 1 }));
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const params = some({
    name: fc.constantFrom("divide", "read_note", "install", "backup", "greet", null, {}),
    arguments: fc.oneof(some({ a: or(1), b: or(0), path: or(".."), name: or("x") }), or(null)),
    _meta: or({ progressToken: 1 }),
    cursor: or(""),
    requestId: or(1),
  });
  const method = fc.constantFrom(
    ...["initialize", "tools/list", "tools/call", "prompts/get", "logging/setLevel"],
    ...["notifications/cancelled", 7],
  );
  const message = fc
    .record({ id: or(1, undefined), method, params: fc.oneof(params, or(undefined)) })
    .map((fields) => JSON.stringify({ jsonrpc: "2.0", ...fields }));
  const lines = fc.array(fc.oneof(message, message, fc.json(), fc.string()), { minLength: 5 });
  const bugs = fc.option(fc.constantFrom(...VARIANTS), { nil: undefined, freq: 2 });

  const property = fc.property(fc.constantFrom(...stylesOf(1)), bugs, lines, (style, bug, sent) => {
    const written = new Server({ style, word, variant: bug }).exchange(sent);
    if (!bug) for (const line of written) expect(JSON.parse(line).jsonrpc).toBe("2.0");
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});

test("the servers share no code with the solutions or the skeletons", async () => {
  const entryPoints = ["labs/19-bug-hunt/checks/server.ts"];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    packages: "external",
    // It can load any lab by name, which a server never asks of it.
    external: ["*/catalogue.ts"],
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
  });
  const files = Object.keys(metafile.inputs);
  expect(files.filter((file) => !/^(grader|labs\/19-bug-hunt\/checks)\//.test(file))).toEqual([]);
});

test("the brief gives the number of bugs", () => {
  expect(read("labs/19-bug-hunt/README.md")).toContain(`All ${BUG_IDS.length} bugs`);
});
