import {
  brief,
  type Check,
  fieldsOf,
  type JsonObject,
  legacy,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { isSuccess, textIn, wordsOf } from "./answers.ts";
import { isAboutOutput, loadDoctor } from "./doctor.ts";
import { type Change, type Slot, slotsOf, unusualValues, wrongValues } from "./generate.ts";
import { withWorkingTools } from "./real-work.ts";
import { unrecorded } from "./session.ts";
import { beforeEachStep, isReadOnly, type Step, succeeds, survey } from "./survey.ts";
import { isKey, spellPlace, withValue, wordsInName } from "./values.ts";

/** A made-up value of such an argument could make the server contact someone, or run something. */
const LEADS_ELSEWHERE = /^(url|uri|host|hostname|domain|address|email|to|port|pid|command|cmd)s?$/;

export function leadsElsewhere({ place, schema }: Slot): boolean {
  const isAddress = /uri|email|hostname|ipv/.test(show(schema.format));
  return isAddress || wordsInName(place).some((word) => LEADS_ELSEWHERE.test(word));
}

interface Attempt extends Change {
  tool: JsonObject;
  slot: Slot;
  args: JsonObject;
  response: JsonObject;
  /** "The argument month of summarize was left out" */
  sentence: string;
}

/** Tries each argument of each tool once, for each set of arguments that its examples give. Gives the number of calls. */
async function tryEach(
  t: Tester,
  changesOf: (slot: Slot, step: Step) => Change[],
  judge: (attempt: Attempt) => Promise<void>,
): Promise<number> {
  await survey(t);
  const { resolveRef } = await loadDoctor(t);
  const tried = new Set<string>();
  await beforeEachStep(t, async (session, step) => {
    const { example, tool } = step;
    if (!succeeds(step)) return;
    for (const slot of slotsOf(fieldsOf(tool.inputSchema), example.arguments, resolveRef)) {
      for (const change of changesOf(slot, step)) {
        const sentence = `The argument ${spellPlace(slot.place)} of ${example.tool} ${change.what}`;
        const key = [sentence, ...Object.keys(example.arguments).sort()].join();
        if (tried.has(key)) continue;
        tried.add(key);
        const args = withValue(example.arguments, slot.place, change.value);
        await unrecorded(t, async () => {
          const response = await session.call({ ...example, arguments: args });
          await judge({ ...change, tool, slot, args, response, sentence });
        });
      }
    }
  });
  return tried.size;
}

/** Why the response is of no use to a model that sent wrong arguments, if it is not. */
function problemOf({ slot, value, response }: Attempt): string | undefined {
  const said = textIn(response);
  if (isSuccess(response)) return "but the call succeeded. The schema forbids that, so refuse it";
  if (response.error && response.error.code !== -32602) {
    return `and the call got the error ${show(response.error.code)}. Give a result with isError: true`;
  }
  const names = slot.place.filter(isKey);
  const clues = value === undefined ? names : [...names, show(value)];
  const words = ` ${wordsOf(said).join(" ")} `;
  const isNamed = clues.some((clue) => words.includes(` ${wordsOf(clue).join(" ")} `));
  return isNamed
    ? undefined
    : `and the error ${show(said, 200)} does not say which argument is wrong`;
}

function isOwnWording(error: string, value: unknown): boolean {
  return error.includes("is not defined") && error.includes(textOf(value));
}

export const argumentChecks: Check[] = [
  withWorkingTools(2, {
    id: "wrong-arguments",
    title: "Arguments that break the schema get an error that names the argument",
    category: "error-codes",
    points: 5,
    about: "1",
    rule: legacy("server/tools#security-considerations", "A server validates a tool's input."),
    nudge: "A model corrects its call from the text of your error. Does that say what to change?",
    outline:
      "Let the SDK validate by the `inputSchema`. Do not use `.catch()` or `z.coerce`, which accept what the listed schema forbids.",
    async run(t) {
      const word = t.random.plainName();
      const changesOf = (slot: Slot) =>
        wrongValues(slot, word).filter(({ value }) => value === undefined || !leadsElsewhere(slot));
      const calls = await tryEach(t, changesOf, async (attempt) => {
        const { tool, args, response, sentence } = attempt;
        const { resultProblems, valueProblem } = await loadDoctor(t);
        const [[, unreadable] = []] = response.result?.isError
          ? resultProblems(response.result)
          : [];
        const problem = problemOf(attempt);
        if (!problem && !unreadable) return;
        // The value was made from one keyword, and another may allow it after all.
        if (!(await t.graderWork(valueProblem(tool.inputSchema, args, "")))) return;
        t.fail(problem ? `${sentence}, ${problem}.` : `${sentence}. ${unreadable}`, response);
      });
      t.assert(
        calls > 0,
        "No tool of your examples has an argument with a type, so none can be wrong.",
      );
    },
  }),
  withWorkingTools(2, {
    id: "unusual-arguments",
    title: "Unusual arguments get a result or a useful error",
    category: "error-codes",
    points: 3,
    about: "1",
    rule: brief(
      "An unknown name, an empty value or a zero gets a result or an error in your own words.",
    ),
    nudge: "What does your code do when a look-up finds nothing, or a list is empty?",
    outline:
      "Test what each look-up gives, and throw an Error that says what to do next. Keep names in a Map, not in an object.",
    async run(t) {
      const word = t.random.plainName();
      function changesOf(slot: Slot, { tool }: Step): Change[] {
        const mayActElsewhere = !isReadOnly(tool) && tool.annotations?.openWorldHint === true;
        if (mayActElsewhere || leadsElsewhere(slot)) return [];
        // To a tool that changes things, an empty value or a zero may mean "all".
        return unusualValues(slot, word).filter(
          ({ value }) => isReadOnly(tool) || (typeof value === "string" && value !== ""),
        );
      }
      const calls = await tryEach(
        t,
        changesOf,
        async ({ tool, args, value, response, sentence }) => {
          const { callFindings } = await loadDoctor(t);
          const findings = await t.graderWork(callFindings(tool, args, response));
          const finding = findings.find(({ rule }) => {
            // "maple is not defined" may well be the server's own wording.
            if (rule === "tool-defect") return !isOwnWording(textIn(response), value);
            // And a text that starts with "Error" may be data, unless nothing could be found.
            if (rule === "tool-failure") return !isSuccess(response) || value === word;
            return !isSuccess(response) || isAboutOutput(rule);
          });
          if (finding) t.fail(`${sentence}. ${finding.message}`, response);
          const found = `${sentence}, and the answer shows a function of JavaScript's own.`;
          t.assert(!textIn(response).includes("Object() { [native code] }"), found, response);
        },
      );
      if (calls === 0) t.skip("No argument of your tools takes a free text, a number or a list.");
    },
  }),
];
