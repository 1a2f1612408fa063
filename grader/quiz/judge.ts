import type { Kind, Option, Question, QuestionView, QuizAnswer, ReadingLink } from "./question.ts";

export interface ExplainedOption extends Option {
  /** Is it part of the answer? In an `order` question: did the learner put it in its place? */
  right: boolean;
  chosen: boolean;
  why: string;
}

export interface AnswerFeedback {
  correct: boolean;
  given: QuizAnswer;
  answer: QuizAnswer;
  /** Every option; for `order` in the right order; for `code` the right code and the given one. */
  options: ExplainedOption[];
  see: ReadingLink;
}

/** Text that cannot be read is a slip of the hand: ask again, and do not count it as wrong. */
export type ParsedAnswer = { answer: QuizAnswer; problem?: undefined } | { problem: string };

/** Reads what a learner typed, such as "b", "A, c", "cabd" or "-32602". It needs no key. */
export function readAnswer({ kind, options }: QuestionView, typed: string): ParsedAnswer {
  if (kind === "code") {
    // Word processors turn a hyphen into a dash or a minus sign.
    const code = typed.trim().replace(/^[−–]/, "-");
    if (!/^-?\d{1,9}$/.test(code)) return { problem: "An error code is a whole number." };
    if (/^32\d{3}$/.test(code)) return { problem: "Codes of that size have a minus sign." };
    return { answer: [String(Number(code))] };
  }

  const labels = options.map(({ label }) => label);
  const answer = [...typed.toLowerCase().replace(/[\s,;]/g, "")];
  if (answer.length === 0 || !answer.every((label) => labels.includes(label))) {
    return { problem: `Use the letters ${labels[0]} to ${labels.at(-1)}.` };
  }
  if (new Set(answer).size < answer.length) return { problem: "Use each letter only once." };
  if (kind === "multiple") return { answer: answer.sort() };
  if (kind === "order") {
    return answer.length === labels.length
      ? { answer }
      : { problem: `Give all ${labels.length} letters.` };
  }
  return answer.length === 1 ? { answer } : { problem: "Give just one letter." };
}

/** There is no partial credit, since that would reward ticking every box. */
export function judge(question: Question, given: QuizAnswer): AnswerFeedback {
  const { answer, see } = question.key;
  const correct = canonical(question.kind, given) === canonical(question.kind, answer);
  return { correct, given, answer, options: explain(question, given), see };
}

function canonical(kind: Kind, answer: QuizAnswer): string {
  return JSON.stringify(kind === "multiple" ? answer.toSorted() : answer);
}

function explain({ kind, options, key }: Question, given: QuizAnswer): ExplainedOption[] {
  const shown =
    kind === "code"
      ? [...new Set([...key.answer, ...given])].map((code) => ({ label: code, text: code }))
      : options;
  const explained = shown.map(({ label, text }) => ({
    label,
    text,
    right:
      kind === "order"
        ? given.indexOf(label) === key.answer.indexOf(label)
        : key.answer.includes(label),
    chosen: given.includes(label),
    why: key.why[label] ?? CODE_MEANINGS[label] ?? "MCP gives that code no meaning.",
  }));
  if (kind !== "order") return explained;
  return explained.sort((a, b) => key.answer.indexOf(a.label) - key.answer.indexOf(b.label));
}

const CODE_MEANINGS: Record<string, string> = {
  "-32700": "That code is for text that is not JSON.",
  "-32600": "That code is for JSON that is not a valid request.",
  "-32601": "That code is for a method that does not exist.",
  "-32602": "That code is for a known method with bad params.",
  "-32603": "That code is for a failure inside the receiver.",
  "-32002": "That code is for a missing resource, up to 2025-11-25.",
  "-32042": "That code asks for a URL elicitation first, in 2025-11-25 only.",
  "-32020": "That code is for a missing or mismatched HTTP header, from 2026-07-28.",
  "-32021": "That code is for an undeclared client capability, from 2026-07-28.",
  "-32022": "That code is for an unsupported protocol version, from 2026-07-28.",
  "-1": "That code is for a user's refusal of sampling, up to 2025-11-25.",
};
