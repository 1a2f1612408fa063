import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inNotification } from "../class/support.ts";
import { RPC } from "../support/code.ts";
import { readJson, scratchFile, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

// What an editor's debugger does: it enters each process through NODE_OPTIONS, and maps a pause back.
const debuggerIn = (report) => `
  const session = new (require("node:inspector").Session)();
  const scripts = new Map();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params));
  session.on("Debugger.paused", ({ params: { callFrames: [{ location }] } }) => {
    const { url, sourceMapURL } = scripts.get(location.scriptId);
    const map = require("node:fs").readFileSync(new URL(sourceMapURL, url), "utf8");
    require("node:fs").writeFileSync(${JSON.stringify(report)}, JSON.stringify({ location, map }));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
  });
  session.post("Debugger.enable");`;

test("with --debug, a pause maps to the student's own line and meets no time limit", async () => {
  const folder = tree({ [RPC]: inNotification("debugger") });
  const report = join(scratch(), "pause.json");
  const preload = scratchFile("debugger.cjs", debuggerIn(report));

  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  expect((await mcplab(["check", "1", "--submission", folder, "--debug"], { env })).exitCode).toBe(
    0,
  );

  const { location, map } = readJson(report);
  const payload = JSON.parse(map);
  const origin = new SourceMap(payload).findEntry(location.lineNumber, location.columnNumber);
  const source = readFileSync(new URL(origin.originalSource, payload.sourceRoot), "utf8");
  expect(source.split("\n")[origin.originalLine]).toContain("debugger;");
});
