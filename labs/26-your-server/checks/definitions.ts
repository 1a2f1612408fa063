import {
  brief,
  type Check,
  fieldsOf,
  itemsOf,
  legacy,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { wordsOf } from "./answers.ts";
import { doctorsErrors, isAboutOutput, loadDoctor, refuse } from "./doctor.ts";
import { withWorkingTools } from "./real-work.ts";
import { Session, spokenEras, unrecorded } from "./session.ts";
import { once, succeeds, survey } from "./survey.ts";
import { wordsInName } from "./values.ts";

/** In bytes of UTF-8, since some languages have no spaces and say more with each character. */
const SHORTEST = { tool: 10, argument: 3 };

const listed = once(async (t) => {
  const { server } = await Session.open(t, (await spokenEras(t))[0]);
  const tools = await server.allPages("tools");
  const { definitionFindings } = await loadDoctor(t);
  const findings = await t.graderWork(definitionFindings(tools, textOf(server.info?.name)));
  return { tools, findings };
});

/** The tools and what doctor says of them. This needs no example. */
async function definitionsOf(t: Tester) {
  await unrecorded(t, () => spokenEras(t));
  return listed(t);
}

/** True for "", "TODO", "xxxx" and the name once more. */
function saysNothing(description: unknown, name: unknown, shortest: number): boolean {
  const letters = (text: unknown) =>
    textOf(text)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
  const text = letters(description);
  const length = Buffer.byteLength(textOf(description).trim());
  const isPlaceholder = /^(todo|tbd|description|(.)\2*)$|^loremipsum/u.test(text);
  return length < shortest || isPlaceholder || text === "" || text === letters(name);
}

/** True for "Lists the stations." as the description of list_stations. */
function rewordsName(description: unknown, name: unknown): boolean {
  const singular = (word: string) => word.replace(/s$/, "");
  const known = [...wordsInName([textOf(name)]), "the", "a", "an", "this", "tool"].map(singular);
  return wordsOf(textOf(description)).every((word) => known.includes(singular(word)));
}

export const definitions: Check[] = [
  withWorkingTools(1, {
    id: "doctor",
    title: "doctor finds no error",
    category: "wire-fidelity",
    points: 5,
    about: "1",
    rule: brief("`doctor` finds no error, also when it makes the calls of your examples."),
    nudge: "doctor tries what hosts rarely send, and reads every line that your server prints.",
    outline: "Run `node mcplab doctor your-server` for the whole report. Log with `console.error`.",
    async run(t) {
      refuse(t, await doctorsErrors(t));
    },
  }),
  withWorkingTools(1, {
    id: "portable",
    title: "Hosts and model APIs accept the tools' names and schemas",
    category: "primitives",
    points: 2,
    about: "1",
    rule: brief("`doctor` has no warning about a tool's name or schema."),
    nudge:
      "Model APIs take only a part of what MCP allows, and refuse the whole request for one tool.",
    outline:
      "Use names of letters, digits and `_`. Make each inputSchema a plain object whose arguments have one type each.",
    async run(t) {
      const { findings } = await definitionsOf(t);
      refuse(
        t,
        findings.filter((it) => it.level !== "advice" && it.rule !== "tool-description"),
      );
    },
  }),
  withWorkingTools(1, {
    id: "described-tools",
    title: "Each tool has a description of its own",
    category: "primitives",
    points: 2,
    about: "1",
    rule: brief("Each tool has a description of its own, which says more than its name."),
    nudge: "A model chooses among your tools by their descriptions alone.",
    outline: "Say what the tool does, when to use it and what it returns.",
    async run(t) {
      const { tools, findings } = await definitionsOf(t);
      const isAbout = (it: { rule: string; message: string }) =>
        it.rule === "tool-description" || it.message.includes("the same description");
      refuse(t, findings.filter(isAbout));
      for (const { name, description } of tools) {
        const message = `The description of ${show(name)} is ${show(description)}, which tells a model too little.`;
        const isEmpty = saysNothing(description, name, SHORTEST.tool);
        t.assert(!isEmpty && !rewordsName(description, name), message);
      }
    },
  }),
  withWorkingTools(1, {
    id: "described-arguments",
    title: "Each argument has a description",
    category: "primitives",
    points: 2,
    about: "1",
    rule: brief("Each argument has a description, which is not its bare name."),
    nudge: "How would a model know the unit, the format, or where to get the value?",
    outline: "Add `.describe()` to each argument, with an example of a value.",
    async run(t) {
      const { tools, findings } = await definitionsOf(t);
      refuse(
        t,
        findings.filter(({ message }) => message.includes("argument has no description")),
      );
      for (const tool of tools) {
        for (const [name, schema] of Object.entries(fieldsOf(tool.inputSchema?.properties))) {
          const description = schema?.description;
          const message = `${show(tool.name)} describes ${show(name)} as ${show(description)}, which tells a model too little.`;
          t.assert(!description || !saysNothing(description, name, SHORTEST.argument), message);
        }
      }
    },
  }),
];

export const output: Check[] = [
  withWorkingTools(2, {
    id: "output",
    title: "A tool has an outputSchema, and every result is fit for hosts and models",
    category: "primitives",
    points: 5,
    about: "1",
    rule: legacy("server/tools#output-schema", "structuredContent fits the outputSchema."),
    nudge: "The SDK lets an extra field through, although the schema that it lists forbids it.",
    outline:
      "Give a tool an `outputSchema`. Return exactly its fields as `structuredContent`, and the same as text in `content`.",
    async run(t) {
      const { steps } = await survey(t);
      const { callFindings } = await loadDoctor(t);
      for (const { example, tool, response } of steps) {
        const findings = await t.graderWork(callFindings(tool, example.arguments, response));
        // An image or a link may stand in for the text.
        const hasContent = itemsOf(response.result?.content).length > 0;
        const counts = ({ rule }: { rule: string }) =>
          rule === "structured-without-text" ? !hasContent : isAboutOutput(rule);
        refuse(t, findings.filter(counts));
      }
      const structured = steps.filter((step) => succeeds(step) && step.tool.outputSchema);
      for (const { tool, response } of structured) {
        const message = `${show(tool.name)} has an outputSchema, but its result has no structuredContent.`;
        t.assert(response.result?.structuredContent !== undefined, message);
      }
      t.assert(
        structured.some(({ tool }) =>
          /"properties":\{"|"items":\{"/.test(JSON.stringify(tool.outputSchema)),
        ),
        "No tool with an example that succeeds has an outputSchema that names its fields.",
      );
    },
  }),
  withWorkingTools(2, {
    id: "annotations",
    title: "Each tool says whether it only reads",
    category: "primitives",
    points: 2,
    about: "1",
    rule: brief("Each tool sets readOnlyHint or destructiveHint, to true or to false."),
    nudge: "A host decides by the annotations whether to ask the user before a call.",
    outline: "Add `annotations: { readOnlyHint: true }`, or false with a `destructiveHint`.",
    async run(t) {
      const { findings } = await definitionsOf(t);
      refuse(
        t,
        findings.filter(({ rule }) => rule === "annotate-tools"),
      );
    },
  }),
];
