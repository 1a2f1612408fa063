// Reads a recording, and judges both sides of each run by the wire rules.

import { readFileSync } from "node:fs";
import type { Entry } from "../../engine/converse/transcript.ts";
import { decodeUnicode } from "../../engine/course/decode.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { type Sequence, sequenceOf } from "../../engine/report/view.ts";
import { fieldsOf, parseJson, textOf } from "../../engine/wire/json.ts";
import { Judge } from "../../engine/wire/judge.ts";
import { type Finding, wireRule } from "../findings.ts";
import { maskLikelySecrets } from "../secrets.ts";
import { FORMAT, SOURCES, type Source } from "./format.ts";

/** One start of the server. */
export interface Run {
  command: string;
  started: string;
  moments: Moment[];
}

/** A message, a line of stderr or a note. */
export interface Moment {
  ms: number;
  from: Source;
  text: string;
  findings: Finding[];
}

const SIDES: Record<Source, Entry["from"]> = {
  client: "grader",
  server: "student",
  stderr: "note",
  note: "note",
};

/** A line that cannot be read, such as one that a full disk cut short, is left out. */
export function readRecording(path: string): Run[] {
  const runs: Run[] = [];
  const open = new Map<unknown, { moments: Moment[]; judge: ReturnType<typeof judgeOfBoth> }>();
  for (const line of decodeUnicode(readFileSync(path)).split("\n")) {
    const { tap, run, command, started, ms, from, text } = fieldsOf(parseJson(line));
    const [source, current] = [SOURCES.find((it) => it === from), open.get(run)];
    if (tap === FORMAT) {
      const moments: Moment[] = [];
      runs.push({ command: textOf(command), started: textOf(started), moments });
      open.set(run, { moments, judge: judgeOfBoth() });
    } else if (typeof tap === "number") {
      throw new UsageError(`${path} was recorded by a newer mcplab. Update this one.`);
    } else if (source && current && typeof text === "string" && typeof ms === "number") {
      current.moments.push({ ms, from: source, text, findings: current.judge(source, text) });
    }
  }
  if (runs.length === 0) throw new UsageError(`${path} is not a recording of "node mcplab tap".`);
  return runs;
}

/** Each step has its time, and the rules that it breaks. */
export function sequenceOfMoments(moments: Moment[], client: string): Sequence {
  const transcript = moments.map(({ from, text }) => ({
    from: SIDES[from],
    text: maskLikelySecrets(from === "stderr" ? `stderr: ${text}` : text),
  }));
  const steps = sequenceOf({ transcript }).steps.map((step, at) => {
    const { ms = 0, findings = [] } = moments[at] ?? {};
    const breaches = findings.map(({ rule, level, message, url }) => ({
      text: `${rule}${level === "warning" ? " (warning)" : ""}: ${maskLikelySecrets(message)}`,
      url,
    }));
    const label = step.from === "note" ? step.label : `${step.label} · ${ms} ms`;
    return { ...step, label, breaches, isCulprit: findings.some(({ level }) => level === "error") };
  });
  return { grader: client, student: "the server", steps };
}

export function errorsIn({ moments }: Run): number {
  return moments.flatMap(({ findings }) => findings).filter(({ level }) => level === "error")
    .length;
}

function judgeOfBoth(): (from: Source, text: string) => Finding[] {
  const judges = { client: new Judge("client"), server: new Judge("server") };
  return (from, text) => {
    if (from !== "client" && from !== "server") return [];
    judges[from === "client" ? "server" : "client"].heard(text);
    return judges[from].said(text).map(({ rule, message }) => wireRule(rule)(message));
  };
}
