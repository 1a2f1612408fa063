// A check's conversation as the steps of a sequence diagram, for the terminal and for pages.

import type { Entry } from "../converse/transcript.ts";
import type { CheckResult } from "../score/result.ts";
import { clip, isObject, parseJson, show } from "../wire/json.ts";

export interface Step extends Entry {
  /** A few words for the arrow: "tools/call add #3". */
  label: string;
  isCulprit: boolean;
}

export interface Sequence {
  /** The heading of each side's column. */
  grader: string;
  student: string;
  steps: Step[];
}

export function sequenceOf({
  transcript = [],
  culprit,
}: Pick<CheckResult, "transcript" | "culprit">): Sequence {
  const heading = (side: Entry["from"], whose: string, otherwise: string) => {
    const roles = new Set(transcript.filter(({ from }) => from === side).map(({ role }) => role));
    const [role] = roles;
    return roles.size === 1 && role ? `${whose} ${role}` : otherwise;
  };
  return {
    grader: heading("grader", "the grader's", "the grader"),
    student: heading("student", "your", "your code"),
    steps: transcript.map((entry, position) => ({
      ...entry,
      label: (entry.wire ? `[${entry.wire}] ` : "") + labelOf(entry),
      isCulprit: position === culprit,
    })),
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
