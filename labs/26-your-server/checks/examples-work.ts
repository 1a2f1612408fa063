import {
  brief,
  type Check,
  eraCheck,
  isObject,
  type JsonObject,
  legacy,
  type OpenedServer,
  show,
  type Tester,
  textOf,
  VERSIONS,
} from "../../../grader/author.ts";
import { isSuccess, textIn } from "./answers.ts";
import { loadDoctor } from "./doctor.ts";
import { EXAMPLES, type Example, nameOf, readExamples } from "./examples.ts";
import { ENOUGH_TOOLS, WHAT_COUNTS, withWorkingTools, workingTools } from "./real-work.ts";
import { Session, spokenEras, startOnCopy, unrecorded } from "./session.ts";
import { succeeds, survey } from "./survey.ts";

async function listsATool(t: Tester, server: OpenedServer): Promise<void> {
  t.assert(server.greeting.capabilities?.tools, "Your server starts, but it offers no tools yet.");
  const tools = await server.allPages("tools");
  t.assert(tools.length > 0, "Your server starts, but its list of tools is empty.");
}

export const eras = (["legacy", "modern"] as const).map((era) =>
  eraCheck(era, 2, { serving: "1", factory: "1" }, listsATool, startOnCopy),
);

export const examplesWork = withWorkingTools(1, {
  id: "examples",
  title: "Each example gets what it expects, in each revision",
  category: "primitives",
  points: 5,
  about: "1",
  rule: brief("The examples run in order, on one server and a fresh copy of test-data/."),
  nudge: "Is the mistake in the server, in the example or in the test data? Try the call by hand.",
  outline:
    "Run `node mcplab call your-server TOOL ARG=VALUE`, and compare its result with `expect`.",
  async run(t) {
    const eras = await unrecorded(t, () => spokenEras(t));
    const examples = await readExamples(t);
    for (const era of eras) {
      const session = await Session.open(t, era);
      const names = (await session.tools()).map(({ name }) => name);
      for (const example of examples) {
        const what = nameOf(example);
        t.about = `${EXAMPLES} ${example.line}`;
        const isListed = names.some((name) => name === example.tool);
        t.assert(
          isListed,
          `${what} names no tool of your server, which lists ${show(names, 300)}.`,
        );
        t.about = "1";
        await unrecorded(t, async () => {
          await judge(
            t,
            session,
            example,
            era === eras[0] ? what : `${what}, in ${VERSIONS[era]},`,
          );
        });
      }
    }
  },
});

async function judge(t: Tester, session: Session, example: Example, what: string): Promise<void> {
  const { text, without, error, structured } = example.expect;
  const original = await session.call(example);
  const response: JsonObject = session.withoutFolder(original);
  const said = textIn(response);
  const fail = (problem: string) => t.fail(`${what} ${problem}.`, original);

  if (error.length === 0 && !isSuccess(response)) {
    fail(`expects a success, but the call failed with ${show(said, 300)}`);
  } else if (error.length > 0 && !response.result?.isError) {
    const got = response.error ? "a JSON-RPC error, which the model may never see" : "a success";
    fail(`expects a result with isError: true, but got ${got}`);
  }
  for (const part of [...text, ...error]) {
    if (!said.includes(part)) fail(`expects the text ${show(part)}, but got ${show(said, 300)}`);
  }
  for (const part of without) {
    if (said.includes(part))
      fail(`expects a result without ${show(part)}, but got ${show(said, 300)}`);
  }
  if (structured === undefined) return;
  const content = response.result?.structuredContent;
  // In 2025-11-25 structured content must be an object, so SDKs put any other value under "result".
  const isWrapped = session.server.era === "legacy" && !isObject(structured);
  t.match(
    isWrapped ? content?.result : content,
    structured,
    `${what} fails. Its structuredContent`,
  );
}

export const enough: Check = {
  id: "enough",
  title: "At least three tools do real work",
  category: "primitives",
  points: 10,
  about: "1",
  rule: brief("Three tools do more than repeat their arguments or give a constant answer."),
  nudge: "The grader sees only what your examples show. Does each tool have examples that differ?",
  outline:
    "Give a tool that computes two examples with different results. After an example that writes, add one that reads the change.",
  async run(t) {
    const { tools } = await survey(t);
    const working = await workingTools(t);
    const others = tools.map(({ name }) => textOf(name)).filter((name) => !working.has(name));
    const found = working.size > 0 ? `only ${[...working].join(" and ")}` : "no tool";
    const rest = others.length > 0 ? ` They do not show it for ${show(others, 200)}.` : "";
    t.assert(
      working.size >= ENOUGH_TOOLS,
      `A server needs ${ENOUGH_TOOLS} tools that do real work, and your examples show that for ${found}.${rest} ${WHAT_COUNTS}`,
    );
  },
};

export const coverage: Check[] = [
  withWorkingTools(2, {
    id: "every-tool",
    title: "Every tool has an example that succeeds",
    category: "primitives",
    points: 4,
    about: EXAMPLES,
    rule: brief("Every tool has an example that succeeds."),
    nudge:
      "The grader calls only the tools that your examples name, so it cannot judge the others.",
    outline: "Add an example for each tool. Put the files that it needs into test-data/.",
    async run(t) {
      const { tools, steps } = await survey(t);
      const tested = new Set(steps.filter(succeeds).map(({ tool }) => tool));
      const names = tools.filter((tool) => !tested.has(tool)).map(({ name }) => name);
      t.assert(names.length === 0, `No example shows that these tools work: ${show(names, 300)}.`);
    },
  }),
  withWorkingTools(2, {
    id: "tool-errors",
    title: "An example shows a failure, as a tool error that a model can read",
    category: "error-codes",
    points: 3,
    about: "1",
    rule: legacy("server/tools#error-handling", "A tool that fails gives a result with isError."),
    nudge:
      "What can go wrong although the arguments fit the schema? An unknown id is one such case.",
    outline:
      'Throw an Error that says what to do next. Add an example with `"expect": { "error": "a part of it" }`.',
    async run(t) {
      const { steps } = await survey(t);
      const { resultProblems, valueProblem } = await loadDoctor(t);
      let failures = 0;
      for (const { example, tool, response } of steps) {
        if (example.expect.error.length === 0 || !response.result?.isError) continue;
        for (const [, problem] of resultProblems(response.result))
          t.fail(`${nameOf(example)} gets a tool error that is of no use. ${problem}`);
        const unwritten = `${nameOf(example)} gets an error with [object Object] in it. Write the value's fields.`;
        t.assert(!textIn(response).includes("[object Object]"), unwritten, response);
        if (!(await t.graderWork(valueProblem(tool.inputSchema, example.arguments, ""))))
          failures++;
      }
      t.about = EXAMPLES;
      t.assert(
        failures > 0,
        'No example has arguments that fit the schema and gets the "error" that it expects. Add one, such as a call with an unknown id.',
      );
    },
  }),
];
