import { type JsonObject, legacy, show, type Tester, textOf } from "../../../grader/author.ts";
import { textIn } from "./answers.ts";
import { nameOf } from "./examples.ts";
import { withWorkingTools } from "./real-work.ts";
import { type Difference, differences, isReadOnly, type Step, succeeds, survey } from "./survey.ts";

/** A tool that tosses a coin differs in this many runs by chance once in 2,000 times. */
const RUNS = 6;

export const readOnly = withWorkingTools(2, {
  id: "read-only",
  title: "A tool that is marked as read-only changes nothing",
  category: "security",
  points: 5,
  about: "1",
  rule: legacy(
    "schema#toolannotations",
    "With readOnlyHint, a tool does not modify its environment.",
  ),
  nudge:
    "A host may call such a tool without asking. Does it write a file, count, or sort in place?",
  outline:
    "Move the change into a tool that has `readOnlyHint: false`. Use `toSorted`, since `sort` changes its list.",
  async run(t) {
    const { steps } = await survey(t);
    const reads = steps.filter(({ tool }) => isReadOnly(tool));
    t.assert(
      reads.some(succeeds),
      "No tool with an example that succeeds has readOnlyHint: true. A server needs at least one.",
    );
    for (const { example, changes } of reads) {
      const message = `${example.tool} is marked as read-only, but its example in line ${example.line} changed ${show(changes, 200)}.`;
      t.assert(changes.length === 0, message);
    }
    for (const tool of new Set(reads.map((step) => step.tool)))
      await mustNotBeMissed(t, steps, tool);
    await mustKeepAnswers(t, steps, reads);
  },
});

/** Without the calls of this tool, the later examples must get what they get with them. */
async function mustNotBeMissed(t: Tester, steps: Step[], tool: JsonObject): Promise<void> {
  const plan = steps.filter((step) => step.tool !== tool);
  const first = steps.findIndex((step) => step.tool === tool);
  const [changed] = await differences(t, { plan, isCompared: (at) => at >= first, runs: RUNS });
  if (!changed) return;
  const when = `If ${textOf(tool.name)} is not called before it`;
  t.fail(`${describe(changed, when)} So that read-only tool changes something.`);
}

function describe({ step, response }: Difference, when: string): string {
  const [usual, other] = [textIn(step.response), textIn(response)];
  // Long answers are shown from just before the place at which they part.
  const same = [...usual].findIndex((_character, at) => usual[at] !== other[at]);
  const from = Math.max(0, (same < 0 ? usual.length : same) - 40);
  const [a, b] = [usual, other].map((it) => show((from > 0 ? "…" : "") + it.slice(from), 160));
  return `${nameOf(step.example)} gets ${a}. ${when}, it gets ${b}.`;
}

/**
 * Between two calls that may change something, the read-only calls come backwards, then all of the
 * file's read-only calls come, and then the first ones again. No answer may differ for that.
 */
async function mustKeepAnswers(t: Tester, steps: Step[], reads: Step[]): Promise<void> {
  const calls: { step: Step; isCompared: boolean }[] = [];
  const add = (some: Step[], isCompared: boolean) =>
    calls.push(...some.map((step) => ({ step, isCompared })));
  let between: Step[] = [];
  for (const step of [...steps, undefined]) {
    if (step && reads.includes(step)) {
      between.push(step);
      continue;
    }
    add(between.toReversed(), true);
    add(reads, false);
    add(step ? [...between, step] : between, true);
    between = [];
  }
  const [changed] = await differences(t, {
    plan: calls.map(({ step }) => step),
    isCompared: (at) => calls[at]?.isCompared === true,
    runs: RUNS,
  });
  if (!changed) return;
  const names = [...new Set(reads.map(({ example }) => example.tool))];
  const when = "If the read-only examples are repeated and reordered";
  t.fail(`${describe(changed, when)} So a read-only tool changes something: ${show(names, 160)}.`);
}
