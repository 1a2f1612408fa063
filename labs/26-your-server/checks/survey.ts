// Runs the examples once for all checks, and compares other runs with that one.

import type { Era, JsonObject, Tester } from "../../../grader/author.ts";
import { answerOf, differ, isSuccess } from "./answers.ts";
import { type Example, readExamples } from "./examples.ts";
import { Session, type SessionOptions, spokenEras, unrecorded } from "./session.ts";

export interface Step {
  example: Example;
  tool: JsonObject;
  response: JsonObject;
  /** The paths that the call added, changed or removed. */
  changes: string[];
}

export interface Survey {
  /** The newest that the server speaks. */
  era: Era;
  tools: JsonObject[];
  /** An example of a tool that is not listed has none, and is never called. */
  steps: Step[];
}

/** Does the work for the first check that asks. The later ones get its value, or its failure. */
export function once<Value>(work: (t: Tester) => Promise<Value>): (t: Tester) => Promise<Value> {
  const kept = (): { ending?: Promise<Value> } => ({});
  return (t) => {
    const shared = t.shared(kept);
    shared.ending ??= Promise.race([t.aborted, unrecorded(t, () => work(t))]);
    return shared.ending;
  };
}

const firstRun = once(async (t): Promise<Survey> => {
  const [era] = await spokenEras(t);
  const session = await Session.open(t, era);
  const [examples, tools] = [await readExamples(t), await session.tools()];
  const steps: Step[] = [];
  for (const example of examples) {
    const tool = tools.find(({ name }) => name === example.tool);
    if (!tool) continue;
    let response: JsonObject = {};
    const changes = await session.folder.changesDuring(async () => {
      response = session.withoutFolder(await session.call(example));
    });
    steps.push({ example, tool, response, changes });
  }
  return { era, tools, steps };
});

export async function survey(t: Tester): Promise<Survey> {
  // An unfilled TODO, or a mistake in the file, is then reported as each check's own.
  await unrecorded(t, () => spokenEras(t));
  await readExamples(t);
  return firstRun(t);
}

export const succeeds = ({ response }: Step) => isSuccess(response);
export const isReadOnly = (tool: JsonObject) => tool.annotations?.readOnlyHint === true;

/** The responses of a fresh server to these calls. */
export function replay(t: Tester, era: Era, plan: Step[], options?: SessionOptions) {
  return unrecorded(t, async () => {
    const session = await Session.open(t, era, options);
    const responses: JsonObject[] = [];
    for (const { example } of plan)
      responses.push(session.withoutFolder(await session.call(example)));
    return responses;
  });
}

export interface Difference {
  step: Step;
  /** What the step got in the other run. */
  response: JsonObject;
}

export interface Experiment extends SessionOptions {
  plan: Step[];
  /** Whether the call at this position of the plan should answer as it did in the survey. */
  isCompared?(position: number): boolean;
  /** In how many runs of each kind a difference must show. */
  runs: number;
}

/** The steps that get another answer in the experiment than they do in the order of the file. */
export async function differences(t: Tester, experiment: Experiment): Promise<Difference[]> {
  const { era, steps } = await survey(t);
  const { plan, runs, isCompared = () => true } = experiment;
  const usual = [steps.map(({ response }) => response)];
  const other: JsonObject[][] = [];
  const answersAt = (all: JsonObject[][], at: number) => all.map((run) => answerOf(run[at] ?? {}));
  let suspects = [...plan.entries()].filter(([at]) => isCompared(at));
  while (suspects.length > 0 && other.length < runs) {
    if (other.length > 0) usual.push(await replay(t, era, steps));
    other.push(await replay(t, era, plan, experiment));
    suspects = suspects.filter(([at, step]) =>
      differ(answersAt(usual, steps.indexOf(step)), answersAt(other, at)),
    );
  }
  return suspects.map(([at, step]) => ({ step, response: other[0]?.[at] ?? {} }));
}

/** Goes through the examples on one server. `visit` comes before each, in the state that it needs. */
export async function beforeEachStep(
  t: Tester,
  visit: (session: Session, step: Step) => Promise<unknown>,
): Promise<void> {
  const { era, steps } = await survey(t);
  const session = await Session.open(t, era);
  for (const step of steps) {
    await unrecorded(t, async () => {
      await visit(session, step);
      await session.call(step.example);
    });
  }
}
