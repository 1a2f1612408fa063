// Finds the tools that do real work: those that are neither an echo nor a constant answer.

import {
  type Check,
  Failure,
  fieldsOf,
  type ServerStart,
  startProgram,
  startServer,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { answerOf, isOnlyIn, ownWords, textIn, wordsOf } from "./answers.ts";
import { testData } from "./session.ts";
import { differences, isReadOnly, once, replay, type Step, succeeds, survey } from "./survey.ts";

export const ENOUGH_TOOLS = 3;
/** Each of these costs a run of all the examples. */
const MAX_LEFT_OUT = 8;

export const WHAT_COUNTS =
  "A tool counts if two of its examples get different answers, beyond repeating their arguments, " +
  "or its answer comes from the test data, or it changes what a later example of another tool gets.";

/** It stops looking once there are enough. */
export const workingTools = once(async (t): Promise<Set<string>> => {
  const { era, steps } = await survey(t);
  const again = await replay(t, era, steps);
  const successes = steps.filter(succeeds).map((step) => {
    const answers = [step.response, again[steps.indexOf(step)] ?? {}].map(answerOf);
    const all = answers.map((answer) => new Set(wordsOf(answer)));
    return { step, all, own: answers.map((answer) => wordsBeyondArguments(step, answer)) };
  });
  const working = new Set<string>();
  const count = (step: Step) => succeeds(step) && working.add(step.example.tool);
  const uncounted = () => successes.filter(({ step }) => !working.has(step.example.tool));

  for (const { step, own } of successes) {
    const others = successes.filter((other) => other.step.tool === step.tool);
    if (others.some(({ all }) => isOnlyIn(own, all))) count(step);
  }

  const mayChange = uncounted().flatMap(({ step }) => (isReadOnly(step.tool) ? [] : [step]));
  mayChange.sort((a, b) => Math.sign(b.changes.length) - Math.sign(a.changes.length));
  for (const tool of [...new Set(mayChange.map((step) => step.tool))].slice(0, MAX_LEFT_OUT)) {
    if (working.size >= ENOUGH_TOOLS) return working;
    const plan = steps.filter((step) => step.tool !== tool);
    const changed = await differences(t, { plan, runs: 2 });
    if (changed.length > 0) working.add(textOf(tool.name));
    for (const { step } of changed) count(step);
  }

  if (working.size < ENOUGH_TOOLS && uncounted().length > 0) {
    for (const step of await answeredFromData(t, steps)) count(step);
  }
  return working;
});

function wordsBeyondArguments({ example, tool }: Step, answer: string): Set<string> {
  const defaults = Object.values(fieldsOf(tool.inputSchema?.properties)).map((it) => it?.default);
  return ownWords(answer, example.arguments, defaults);
}

/** The steps that get another answer from a server whose folder is empty. */
async function answeredFromData(t: Tester, steps: Step[]): Promise<Step[]> {
  const files = Object.entries(testData(t));
  if (files.length === 0) return [];
  // A server may rightly crash without its data. As a process of its own, it ends nothing else.
  async function start(how: ServerStart) {
    if (t.command) return startServer(t, how);
    return (await startProgram(t, "main", { args: how.args, quiet: true })).wire;
  }
  try {
    const changed = await differences(t, { plan: steps, runs: 2, files: {}, start });
    return changed.map(({ step }) => step);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // It cannot start without the data. Then an answer must at least have some word of it.
    const known = new Set(wordsOf(files.flat().join(" ")));
    const hasKnownWord = (step: Step) =>
      [...wordsBeyondArguments(step, textIn(step.response))].some((word) => known.has(word));
    return steps.filter(hasKnownWord);
  }
}

/** The check says first what is wrong. If nothing is, it scores only with this many working tools. */
export function withWorkingTools(needed: 1 | 2, check: Check): Check {
  return {
    ...check,
    async run(t) {
      await check.run(t);
      const { size } = await workingTools(t);
      t.transcript.cutAt(0);
      const tools = needed === 1 ? "one tool does" : "two tools do";
      t.assert(
        size >= needed,
        `This scores once ${tools} real work, and your examples show ${size}. ${WHAT_COUNTS}`,
      );
    },
  };
}
