// Every function here returns lines. Banks are other people's text, so all of it goes through `plain`.

import { join } from "node:path";
import { displayPath, ROOT } from "../../engine/course/paths.ts";
import {
  bar,
  color,
  fraction,
  plain,
  spread,
  terminalWidth,
  wrap,
} from "../../engine/report/text.ts";
import {
  type AnswerFeedback,
  type ExplainedOption,
  INSTRUCTIONS,
  type QuestionView,
  type QuizScore,
  type ReadingLink,
  type TopicProgress,
} from "../../quiz/index.ts";

/** Wraps Markdown, and shows its code spans in colour if there is any. */
export function prose(markdown: string, indent = 0): string[] {
  const lines = markdown.split("\n").flatMap((line) => {
    const depth = indent + line.length - line.trimStart().length;
    return line.trim() === "" ? [""] : wrap(plain(line), depth);
  });
  if (!color.isColorSupported) return lines;
  const paint = (_: string, code: string): string =>
    code.replace(/[^\n]+/g, (part) => color.cyan(part));
  return lines
    .filter((line) => !line.trimStart().startsWith("```"))
    .join("\n")
    .replace(/`([^`]+)`/g, paint)
    .split("\n");
}

/** Wraps a wire message after commas, since it has no spaces to break at. */
function wire(text: string, indent: number): string[] {
  const room = Math.max(20, terminalWidth() - indent - 2);
  const lines = plain(text).match(new RegExp(`.{1,${room}}$|.{1,${room - 1}}[,{]|.{${room}}`, "g"));
  return (lines ?? []).map((line, index) => " ".repeat(indent + (index > 0 ? 2 : 0)) + line);
}

/** Puts a margin, `width` columns wide, in place of the first line's indentation. */
function withMargin(margin: string, width: number, [first = "", ...rest]: string[]): string[] {
  return [margin + first.slice(width), ...rest];
}

export function questionLines(question: QuestionView, heading: string): string[] {
  const { kind, ask, revision, options } = question;
  const show = kind === "fault" ? wire : prose;
  const choices = options.flatMap(({ label, text }) =>
    withMargin(`  ${color.bold(label)}  `, 5, show(text, 5)),
  );
  return [
    spread(color.bold(plain(heading)), revision ? color.yellow(`revision ${revision}`) : "").trim(),
    "",
    ...prose(ask),
    ...(choices.length > 0 ? ["", ...choices] : []),
    "",
    ...wrap(INSTRUCTIONS[kind], 0).map(color.dim),
  ];
}

export function feedbackLines({ kind }: QuestionView, verdict: AnswerFeedback): string[] {
  const explain = ({ label, text, right, chosen, why }: ExplainedOption): string[] => {
    const mark = right ? color.green("✓") : chosen ? color.red("✗") : " ";
    const margin = `${mark} ${kind === "code" ? " " : color.bold(label)}  `;
    // A transcript is too long to print twice.
    if (kind === "fault") return withMargin(margin, 5, prose(why, 5));
    return [...withMargin(margin, 5, prose(text, 5)), ...prose(why, 7).map(color.dim)];
  };
  const headline = verdict.correct
    ? color.green("Right.")
    : `${color.red("Not quite.")} The answer is ${color.bold(verdict.answer.join(" "))}.`;
  return [headline, "", ...verdict.options.flatMap(explain), "", linkLine(verdict.see)];
}

function linkLine({ title, href }: ReadingLink): string {
  const target = href.startsWith("https://") ? href : displayPath(join(ROOT, href));
  return `${plain(title)}  ${color.dim(plain(target))}`;
}

export function reportLines(report: QuizScore): string[] {
  const topics = report.topics.flatMap((topic) => [
    spread(plain(topic.title), `${bar(topic, 10)} ${fraction(topic).padStart(5)}`),
    ...topic.reread.map((link) => `  ${color.yellow("Reread")} ${linkLine(link)}`),
  ]);
  const unreadable = report.questions.flatMap(({ id, problem }) =>
    problem ? [`The answer to ${id} could not be read, and scores nothing. ${problem}`] : [],
  );
  const blank = report.questions.filter(({ status }) => status === "unanswered").length;
  const score = color.bold(`Score ${fraction(report)}`);
  const notes = (report.notes ?? []).flatMap((note) => prose(note).map(color.yellow));
  return [
    ...topics,
    "",
    ...unreadable,
    blank > 0 ? `${score}, with ${blank} unanswered` : score,
    ...notes,
  ];
}

export function topicLines(topics: TopicProgress[]): string[] {
  return topics.map(({ id, title, known, total, due }) => {
    const points = { score: known, max: total };
    const review = due > 0 ? color.yellow(`${due} to review  `) : "";
    const name = `${color.bold(id.padEnd(16))} ${plain(title)}`;
    return spread(name, `${review}${bar(points, 6)} ${fraction(points)}`);
  });
}

/** Prints the blocks, each followed by a blank line. */
export function print(...blocks: string[][]): void {
  for (const lines of blocks) console.log(`${lines.join("\n")}\n`);
}
