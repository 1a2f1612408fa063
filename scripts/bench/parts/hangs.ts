// Wrong code that never answers, and that the grader cannot tell from slow code.

import { appendFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { labNames } from "../../../grader/engine/course/catalogue.ts";
import { writeCode } from "../../../grader/engine/pick/code.ts";
import { referenceCode } from "../../../grader/engine/pick/sources.ts";
import { LIMITS } from "../../../grader/engine/run/watchdog.ts";
import { writeClass } from "../class.ts";
import { MCPLAB, median, nodeJob, type Row, race } from "../measure.ts";

const FIRST_VERDICT_MS = 3000;
/** The timer keeps the process busy enough that it might still answer. */
const NEVER = "await new Promise(() => setInterval(() => {}, 1000));";
/** In each lab, the file, and the text after which the code waits for ever. */
const HANGS = [
  ["server", "02-server/session.ts", "if (isRequest(message)) {"],
  ["stdio", "04-stdio/stdio-server.ts", "Promise<void> {"],
  ["http", "13-http/http-endpoint.ts", "return async (exchange) => {"],
] as const;

export default async function* (folder: string): AsyncGenerator<Row> {
  yield loopInClass(folder);
  for (const [lab, key, place] of HANGS) {
    const code = new Map(referenceCode());
    const file = code.get(key);
    if (!file?.text.includes(place)) throw new Error(`${key} has no ${place}`);
    code.set(key, { ...file, text: file.text.replace(place, place + NEVER) });
    writeCode(join(folder, lab), code);
    const runs = [];
    for (let round = 0; round < 3; round++) runs.push(await waits(lab, join(folder, lab)));
    const first = median(runs.map(({ first }) => first));
    yield {
      what: `\`check ${lab}\` on code that never answers: the first verdict, beside the score`,
      ours: seconds(first),
      baseline: seconds(median(runs.map(({ all }) => all))),
      figure: seconds(first),
      target: `≤ ${seconds(FIRST_VERDICT_MS)}`,
      met: first <= FIRST_VERDICT_MS,
    };
  }
}

async function waits(lab: string, submission: string) {
  const start = performance.now();
  const args = [MCPLAB, "check", lab, "--submission", submission];
  let first = Number.POSITIVE_INFINITY;
  for await (const line of execa(process.execPath, args, { all: true, reject: false }).iterable({
    from: "all",
  })) {
    if (line.includes("✗")) first = Math.min(first, performance.now() - start);
  }
  return { first, all: performance.now() - start };
}

async function loopInClass(folder: string): Promise<Row> {
  const classes = ["looping", "plain"].map((name) => join(folder, name));
  for (const each of classes) writeClass(each, 7, labNames().slice(0, 1));
  appendFileSync(join(folder, "looping/student-0/labs/01-json-rpc/jsonrpc.ts"), "for (;;);\n");
  const grade = (each: string) => () =>
    nodeJob([MCPLAB, "grade", each, "--labs", "1", "--out", mkdtempSync(join(folder, "out-"))])();
  const [looping = 0, plain = 0] = await race(classes.map(grade), 3);
  const timeOuts = (looping - plain) / 1000 / LIMITS.seconds;
  return {
    what: "`grade`, 7 students on lab 01 of whom one loops at import, beside 7 of whom none does",
    ours: seconds(looping),
    baseline: seconds(plain),
    figure: `${timeOuts.toFixed(1)} time-outs more`,
    target: "one",
    met: Math.round(timeOuts) <= 1,
  };
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
