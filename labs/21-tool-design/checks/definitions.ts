// What the four tools' definitions have in common.

import {
  anyText,
  brief,
  type Check,
  checkGroup,
  eraCheck,
  fieldsOf,
  type OpenedServer,
  oneOf,
  schemaValidator,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { someImage } from "./fixtures.ts";
import { findTool, KINDS, type Kind, type Notes, servedFolder, withNotes } from "./notes.ts";

const PLACES = { serving: "main.ts", factory: "1" };
const MAX_DESCRIPTION = 2048;
const FEW_WORDS = 8;

const listsSearch = async (t: Tester, server: OpenedServer) =>
  findTool(t, await server.allPages("tools"), "search");

/** The server is alive once TODO 1 is filled in, whatever the other TODOs throw. */
function emptyFolder(t: Tester) {
  t.relevantTodos = ["1"];
  return servedFolder(t);
}

export const lifecycle: Check[] = [
  eraCheck("legacy", 1, PLACES, listsSearch, emptyFolder),
  eraCheck("modern", 1, PLACES, listsSearch, emptyFolder),
];

/** The fewest arguments with which a call works, and the file that a reading tool needs for it. */
async function prepareCall(t: Tester, notes: Notes, kind: Kind): Promise<Record<string, string>> {
  const [name, text] = [t.random.name(), t.random.text()];
  const path = `${name}.${kind === "image" ? "png" : "md"}`;
  if (kind === "write") return { path, content: text };
  await notes.folder.write({ [path]: kind === "image" ? someImage(t) : text });
  return kind === "search" ? { query: text } : { path };
}

async function isDescribed(t: Tester, notes: Notes, kind: Kind): Promise<void> {
  const [tool, name] = [notes.tool(kind), notes.name(kind)];
  const unportable = `Model APIs refuse the name ${show(name)}. Use at most 64 letters, digits, _ and -.`;
  t.assert(/^[\w-]{1,64}$/.test(name), unportable);

  const args = [...KINDS[kind].args, ...Object.keys(fieldsOf(tool.inputSchema?.properties))];
  const properties = Object.fromEntries(args.map((arg) => [arg, { description: anyText }]));
  const pattern = { description: anyText, inputSchema: { properties } };
  const { description } = t.match(tool, pattern, `The listed ${name}`);
  const tooLong = `The description of ${name} has ${description.length} characters. A host may cut it at ${MAX_DESCRIPTION}.`;
  t.assert(description.length <= MAX_DESCRIPTION, tooLong);
  const twin = notes.tools.find((it) => it !== tool && it.description === description);
  t.assert(!twin, `${name} and ${textOf(twin?.name)} have the same description.`);
  if (description.split(/\s+/).length < FEW_WORDS) {
    t.warn(`The description of ${name} is very short. Say what it returns, and when to use it.`);
  }
}

/** For each optional argument, values that the schema must allow and values that it must not. */
const OPTIONAL: Record<string, { right: unknown[]; wrong: unknown[] }> = {
  limit: { right: [1, 50], wrong: [0, -1, 51, 2.5, "5"] },
  cursor: { right: [], wrong: [7] },
  overwrite: { right: [true, false], wrong: ["yes"] },
};

const wrongValues = (arg: string) => [[], ...(OPTIONAL[arg]?.wrong ?? [undefined, 7])];

async function checksArguments(t: Tester, notes: Notes, kind: Kind): Promise<void> {
  const what = `The inputSchema of ${notes.name(kind)}`;
  const problemOf = await schemaValidator(t, notes.tool(kind).inputSchema, what);
  const least = await prepareCall(t, notes, kind);
  const withEach = (valuesOf: (arg: string) => unknown[] | undefined) =>
    KINDS[kind].args.flatMap((arg) => (valuesOf(arg) ?? []).map((it) => ({ ...least, [arg]: it })));

  for (const args of [least, ...withEach((arg) => OPTIONAL[arg]?.right)]) {
    const problem = problemOf(args);
    t.assert(!problem, `${what} should allow ${show(args)}, but refuses it ${problem}`);
  }
  for (const args of withEach(wrongValues)) {
    t.assert(problemOf(args), `${what} allows ${show(args)}, so the model cannot know better.`);
  }
  // The SDKs of other languages may convert between texts, numbers and booleans by themselves.
  const isConverted = (value: unknown) => t.command && (typeof value === "string" || value === 7);
  for (const args of withEach((arg) => wrongValues(arg).filter((it) => !isConverted(it)))) {
    await notes.mustFail(kind, args, "The arguments break the schema");
  }
  const unknown = t.random.name();
  const why = `The tool has no argument ${unknown}`;
  await notes.mustFail(kind, { ...least, [unknown]: true }, why, [unknown]);
  await notes.call(kind, least);
}

async function isAnnotated(t: Tester, notes: Notes, kind: Kind): Promise<void> {
  const hints =
    kind === "write"
      ? { readOnlyHint: oneOf(undefined, false), destructiveHint: oneOf(undefined, true) }
      : { readOnlyHint: true };
  const annotations = { ...hints, openWorldHint: false };
  t.match(notes.tool(kind), { annotations }, `The listed ${notes.name(kind)}`);
  if (kind === "write") return;

  const args = await prepareCall(t, notes, kind);
  await notes.mustChangeNothing("A tool with readOnlyHint", async () => {
    await notes.call(kind, args);
    if (!args.path) return;
    for (const start of ["new-", "new/"]) await notes.attempt(kind, { path: start + args.path });
  });
}

export function definitionChecks(kind: Kind): Check[] {
  const { about, todos } = KINDS[kind];
  const run = (steps: typeof isDescribed) =>
    withNotes(todos, (t, notes) => steps(t, notes, kind), { listsAgain: true });
  return checkGroup({ category: "primitives", points: 1, about }, [
    {
      id: `${kind}-described`,
      title: `The ${kind} tool has a portable name, and it and its arguments are described`,
      rule: brief("Each tool has a portable name, its own description, and described arguments."),
      nudge: "Read your definition as the model does: with no code, and beside fifty other tools.",
      outline: "Say what the tool does, returns and is limited to. `.describe()` each argument.",
      run: run(isDescribed),
    },
    {
      id: `${kind}-arguments`,
      title: `The ${kind} tool's schema says what it takes, and other arguments are refused`,
      rule: brief("The inputSchema states types, range and what is required. Nothing else passes."),
      nudge: "If the model misspells an argument, does it find out?",
      outline:
        "`z.object` drops unknown keys in silence: use `z.strictObject`. Put a range in the " +
        "schema with `z.int().min().max()`, and mark arguments `.optional()` or `.default()`.",
      run: run(checksArguments),
    },
    {
      id: `${kind}-annotations`,
      title: `The ${kind} tool's annotations are true`,
      rule: brief(
        "Annotations say whether a tool only reads, can destroy, and has a closed world.",
      ),
      nudge:
        "With no hints, a host must assume a tool that destroys data and reaches the internet.",
      outline:
        "Set `openWorldHint: false` on each tool, and `readOnlyHint: true` on those that change " +
        "nothing. A tool that can replace a note is destructive.",
      run: run(isAnnotated),
    },
  ]);
}
