import {
  anyList,
  anyText,
  brief,
  type Check,
  checkGroup,
  including,
  inOneEra,
  itemsOf,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { encodeId, type Library, TEMPLATE, withLibrary } from "./library.ts";

export async function expectPrompt(t: Tester, library: Library, doc_id: string): Promise<void> {
  const result = await library.getPrompt("format", { doc_id });
  const { messages } = t.match(result, { messages: including({ role: "user" }) }, "The prompt");
  const said = messages
    .map((each) => t.match(each, { content: { type: anyText } }, "A message of the prompt"))
    .map(({ content }) => textOf(content.text ?? content.resource?.uri ?? content.uri))
    .join("\n");
  const spellings = [doc_id, encodeId(doc_id), JSON.stringify(doc_id)];
  const namesIt = spellings.some((each) => said.includes(each));
  t.assert(namesIt, `The messages never name the document ${show(doc_id)}.`, result);
  t.assert(/edit_document\b/.test(said), "The messages never name edit_document.", result);
  // Only the TODO asks for this, and an outside server's author has not seen it.
  if (library.seeded)
    t.assert(/markdown/i.test(said), "The messages never ask for Markdown.", result);
}

export const prompts = checkGroup({ category: "primitives", points: 1, about: "5" }, [
  {
    id: "prompt-listed",
    title: "The prompt format is listed, with its argument described",
    rule: brief("The prompt `format` has the required, described argument `doc_id`."),
    nudge: "A host builds its form for the user from prompts/list.",
    outline:
      'Give `registerPrompt` an `argsSchema`: `z.object({ doc_id: z.string().describe("…") })`.',
    run: withLibrary(["5"], async (t, library) => {
      library.mustDeclare("prompts");
      const prompt = await library.mustList("prompts", "format");
      const argument = itemsOf(prompt?.arguments).find((each) => each?.name === "doc_id");
      t.match(argument, { required: true, description: anyText }, "The argument doc_id of format");
      const names = itemsOf(prompt?.arguments).map((each) => each?.name);
      t.match(names, ["doc_id"], "The list of the arguments of format");
    }),
  },
  {
    id: "prompt",
    title: "Its messages name the document and edit_document",
    points: 2,
    rule: brief(
      "The messages of `format`, one of them the user's, name the document and edit_document.",
    ),
    nudge: "These messages are all that the model gets. Which document, and how is it to be saved?",
    outline:
      'Return `{ messages: [{ role: "user", content: { type: "text", text } }] }`. The text ' +
      'has the value of `doc_id` and the words "Markdown" and "edit_document" in it.',
    run: withLibrary(["5"], async (t, library) => {
      await library.tryEach(library.ids.slice(0, 6), (id) => expectPrompt(t, library, id));
    }),
  },
  {
    id: "prompt-edits-nothing",
    title: "Getting the prompt changes no document",
    rule: brief("A prompt only returns messages."),
    nudge: "The user asks for the prompt. Who then decides what is edited?",
    outline: "Build the messages from `doc_id`, and leave `documents` as it is.",
    run: withLibrary(
      ["1", "5"],
      async (t, library) => {
        const [doc_id] = library.ids;
        const before = await library.read(doc_id);
        await library.getPrompt("format", { doc_id });
        t.match(await library.read(doc_id), before, `After prompts/get, the text of ${doc_id}`);
      },
      // On a used server, the check before this one may have made the same change already.
      { inEras: inOneEra, needsNewServer: true },
    ),
  },
]);

export const FOR_PROMPT = { type: "ref/prompt", name: "format" };
export const FOR_TEMPLATE = { type: "ref/resource", uri: TEMPLATE };
/** The most values that one completion may hold. */
const MAX_VALUES = 100;

/** Matching by prefix is demanded, and looser matching (any case, any part) is allowed. */
export async function expectCompletion(t: Tester, library: Library, ref: object, value: string) {
  const { ids, knowsAllIds } = library;
  const result = await library.complete(ref, "doc_id", value);
  const { completion } = t.match(result, { completion: { values: anyList } }, "The completion");
  const { values, hasMore } = completion;
  const isCutShort = library.seeded ? values.length >= MAX_VALUES : hasMore;
  const missing =
    !isCutShort && ids.find((id) => id.startsWith(value) && !values.some((it) => it === id));
  t.assert(!missing, `${show(missing)} starts with ${show(value)}, but is not offered.`, result);
  for (const offered of values) {
    const isId = !knowsAllIds || ids.some((id) => id === offered);
    t.assert(isId, `${show(offered)} is offered, but is not the id of a document.`, result);
  }
  return values;
}

async function expectCompletions(t: Tester, library: Library, ref: object): Promise<void> {
  const { ids } = library;
  library.mustDeclare("completions");
  // Cut between characters, and not inside one.
  const start = (length: number) => [...ids[0]].slice(0, length).join("");
  for (const value of ["", start(1), start(3), ...ids.slice(-1)]) {
    await expectCompletion(t, library, ref, value);
  }
  for (const value of ["zq".repeat(6), start(1) + "zq".repeat(6)]) {
    const [offered] = await expectCompletion(t, library, ref, value);
    t.assert(offered === undefined, `${show(offered)} has nothing to do with ${show(value)}.`);
  }
}

export const completions: Check[] = [
  {
    id: "completes-prompt",
    title: "doc_id is completed for the prompt",
    category: "primitives",
    points: 2,
    about: "5",
    rule: brief(
      "Completion offers every id that starts with what was typed, and no unrelated one.",
    ),
    nudge: "The SDK answers completion/complete only for arguments that you mark.",
    outline:
      "In `completeId`, filter `[...documents.keys()]` with `startsWith`. In the prompt, use " +
      "`completable(z.string().describe(…), (typed) => completeId(documents, typed))`. Call " +
      "`.describe` first: calling it on the result removes the completion.",
    run: withLibrary(["5", "6"], (t, library) => expectCompletions(t, library, FOR_PROMPT)),
  },
  {
    id: "completes-template",
    title: "doc_id is completed for the template",
    category: "primitives",
    points: 1,
    about: "4",
    rule: brief(
      "Completion offers every id that starts with what was typed, and no unrelated one.",
    ),
    nudge:
      "The SDK completes a template's variables separately from a prompt's arguments. Where do you set that up?",
    outline:
      "Beside `list: undefined`, add `complete: { doc_id: (typed) => completeId(documents, typed) }`.",
    run: withLibrary(["4", "6"], (t, library) => expectCompletions(t, library, FOR_TEMPLATE)),
  },
];
