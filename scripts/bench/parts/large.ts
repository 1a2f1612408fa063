// Large inputs, each beside a tenth of it or beside the same work without mcplab.

import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { labNames } from "../../../grader/engine/course/catalogue.ts";
import { writeClass } from "../class.ts";
import { MCPLAB, nodeJob, type Row, ratioRow, timeRatio } from "../measure.ts";

/** A server that answers at once. Its tool gives as many characters as it is asked for. */
const SERVER = `
const tools = [{ name: "text", inputSchema: { type: "object", properties: { size: { type: "number" } } } }];
const results = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ arguments: { size } }) => ({ content: [{ type: "text", text: "".padEnd(size, "Some words, é.\\n") }] }),
};
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "No" } };
  if (id !== undefined) process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, ...answer }) + "\\n");
});`;

export default async function* (folder: string): AsyncGenerator<Row> {
  const server = join(folder, "server.cjs");
  writeFileSync(server, SERVER);
  const call = (size: number) => nodeJob([MCPLAB, "call", server, "text", `size=${size}`]);
  yield timeRatio("`call` with a 10 MB result, beside 1 MB", call(1e7), call(1e6), 10, 5);

  const log = join(folder, "tap.jsonl");
  const tap = [MCPLAB, "tap", "--log", log, "--", process.execPath];
  const talk = (messages: number, through: string[]) => {
    const params = { name: "text", arguments: { size: 20 } };
    const request = (id: number) =>
      JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params });
    const input = Array.from({ length: messages / 2 }, (_none, id) => `${request(id)}\n`).join("");
    return () => execa(process.execPath, [...through, server], { input });
  };
  yield timeRatio(
    "`tap` over 100,000 messages, beside no `tap`",
    talk(1e5, tap),
    talk(1e5, []),
    3,
    5,
  );
  yield timeRatio(
    "`tap` over 100,000 messages, beside 10,000",
    talk(1e5, tap),
    talk(1e4, tap),
    10,
    5,
  );
  yield regrade(folder);
}

async function regrade(folder: string): Promise<Row> {
  const submissions = join(folder, "class");
  writeClass(submissions, 200, labNames().slice(0, 3));
  const grade = nodeJob([
    MCPLAB,
    "grade",
    submissions,
    "--labs",
    "1,2,3",
    "--out",
    join(folder, "out"),
  ]);
  async function timed(): Promise<number> {
    const start = performance.now();
    await grade();
    return performance.now() - start;
  }
  const first = await timed();
  appendFileSync(join(submissions, "student-0/labs/02-server/tools.ts"), "// Changed.\n");
  const what = "`grade`, 200 students on labs 01-03 after one change, beside the first run";
  return ratioRow(what, await timed(), first, 0.2);
}
