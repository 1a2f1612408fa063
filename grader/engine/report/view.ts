// What is shown of one check. The terminal, the web page and the class pages each draw this.

import type { Entry } from "../converse/transcript.ts";
import type { CheckResult } from "../score/result.ts";
import { clip, isObject, parseJson, show } from "../wire/json.ts";
import { plain, plural } from "./text.ts";

export const MARKS: Record<CheckResult["status"], string> = {
  pass: "✓",
  fail: "✗",
  warn: "!",
  skip: "–",
};

export const TO_DO_MARK = "○";

/** It fails only because something has not been written yet, and that is not wrong. */
export function isToDo({ status, todo, cause, untouched }: CheckResult): boolean {
  return status === "fail" && (todo !== undefined || cause === "nothing-new" || untouched === true);
}

/** All of its text is safe to print, but for `output` and the messages, which may have several lines. */
export interface CheckView {
  mark: string;
  title: string;
  /** "lifecycle · 2 points" */
  worth: string;
  message: string;
  location?: string;
  /** The location with its function and TODO. */
  place?: string;
  output?: string;
  // Until a TODO is filled in, nothing is wrong yet, so these three are absent.
  task?: string;
  rule?: CheckResult["rule"];
  sequence?: Sequence;
}

/** A conversation, or the part of it that leads to the fault. */
export interface Sequence {
  /** The heading of each side's column. */
  grader: string;
  student: string;
  steps: Step[];
  /** Where some are left out: "Steps 190 to 203 of 400." */
  extent?: string;
}

export interface Step extends Entry {
  /** A few words for the arrow: "tools/call add #3". */
  label: string;
  isCulprit: boolean;
  /** The rules that it breaks, where a conversation is shown with no check beside it. */
  breaches?: { text: string; url: string }[];
}

/** How much of a conversation there is room for. By default, all of it. */
export interface Room {
  steps?: number;
  /** How many of those may come after the message at fault. */
  afterFault?: number;
  /** Leaves out the set-up that went well. */
  skipsRoutine?: boolean;
  /** Characters of each message but the one at fault. */
  length?: number;
}

export function viewOf(check: CheckResult, room?: Room): CheckView {
  const { status, title, category, max, message = "", location, output, todo, task, rule } = check;
  return {
    mark: MARKS[status],
    title,
    worth: `${category} · ${plural(max, "point")}`,
    message: plain(message),
    location: location && plain(location),
    place: location && plain([location, check.within].filter(Boolean).join(", ")),
    output: output?.trim() ? output.trimEnd() : undefined,
    ...(!todo && {
      task,
      rule,
      sequence: check.transcript?.length ? sequenceOf(check, room) : undefined,
    }),
  };
}

export function sequenceOf(
  { transcript = [], culprit }: Pick<CheckResult, "transcript" | "culprit">,
  { steps: most = Infinity, afterFault = Infinity, skipsRoutine, length = Infinity }: Room = {},
): Sequence {
  const fault = culprit ?? transcript.length - 1;
  const shown = [...transcript.entries()]
    .filter(
      ([at, { routine }]) =>
        at === fault || (at <= fault + afterFault && !(skipsRoutine && routine)),
    )
    .slice(-most);
  const [first, last] = [shown[0]?.[0] ?? 0, shown.at(-1)?.[0] ?? 0];
  const heading = (side: Entry["from"], whose: string, otherwise: string) => {
    const roles = new Set(transcript.filter(({ from }) => from === side).map(({ role }) => role));
    const [role] = roles;
    return roles.size === 1 && role ? `${whose} ${role}` : otherwise;
  };
  return {
    grader: heading("grader", "the grader's", "the grader"),
    student: heading("student", "your", "your code"),
    steps: shown.map(([at, entry]) => ({
      ...entry,
      text: at === culprit ? entry.text : clip(entry.text, length),
      label: (entry.wire ? `[${entry.wire}] ` : "") + labelOf(entry),
      isCulprit: at === culprit,
    })),
    extent:
      shown.length < transcript.length
        ? `Steps ${first + 1} to ${last + 1} of ${transcript.length}.`
        : undefined,
  };
}

function labelOf({ from, text }: Entry): string {
  const message = from === "note" ? undefined : parseJson(text);
  if (!isObject(message) || !["method", "result", "error"].some((key) => key in message)) {
    return clip(text, 200);
  }
  const { method, params, result, error, id } = message;
  const subject = params?.name ?? params?.uri;
  const words = [
    method && (typeof method === "string" ? method : show(method)),
    typeof subject === "string" && subject,
    error !== undefined && `error ${show(error?.code)}`,
    result !== undefined && (result?.isError ? "result (isError)" : "result"),
    id !== undefined && `#${show(id)}`,
  ];
  return clip(words.filter(Boolean).join(" "), 200);
}
