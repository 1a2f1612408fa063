import {
  anyList,
  anyText,
  brief,
  type Check,
  including,
  itemsOf,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { encodeId, type Library, TEMPLATE, withLibrary } from "./library.ts";

export const prompts: Check[] = [
  {
    id: "prompt-listed",
    title: "The prompt format is listed, with its argument described",
    category: "primitives",
    points: 1,
    about: "5",
    rule: brief("The prompt `format` has the required, described argument `doc_id`."),
    hints: {
      nudge: "A host builds its form for the user from prompts/list.",
      outline:
        'Give `registerPrompt` an `argsSchema`: `z.object({ doc_id: z.string().describe("…") })`.',
    },
    run: withLibrary(["5"], async (t, library) => {
      library.mustDeclare("prompts");
      const prompt = await library.mustList("prompts", "format");
      const argument = itemsOf(prompt?.arguments).find((each) => each?.name === "doc_id");
      t.match(argument, { required: true, description: anyText }, "The argument doc_id of format");
    }),
  },
  {
    id: "prompt",
    title: "Its messages name the document and edit_document",
    category: "primitives",
    points: 2,
    about: "5",
    rule: brief(
      "The messages of `format`, one of them the user's, name the document and edit_document.",
    ),
    hints: {
      nudge:
        "These messages are all that the model gets. Which document, and how is it to be saved?",
      outline:
        'Return one message with `role: "user"` and one text block that has `doc_id` and "edit_document" in it.',
    },
    run: withLibrary(["5"], async (t, library) => {
      for (const doc_id of library.ids.slice(0, 2)) {
        const result = await library.getPrompt("format", { doc_id });
        const { messages } = t.match(
          result,
          { messages: including({ role: "user" }) },
          "The prompt",
        );
        const said = messages
          .map((each) => t.match(each, { content: { type: anyText } }, "A message of the prompt"))
          .map(({ content }) => textOf(content.text ?? content.resource?.uri ?? content.uri))
          .join("\n");
        const namesIt = said.includes(doc_id) || said.includes(encodeId(doc_id));
        t.assert(namesIt, `The messages never name the document ${doc_id}.`, result);
        t.assert(said.includes("edit_document"), "The messages never name edit_document.", result);
      }
    }),
  },
];

/** Matching by prefix is demanded, and looser matching (any case, any part) is allowed. */
async function expectCompletions(t: Tester, library: Library, ref: object): Promise<void> {
  const { ids, knowsAllIds } = library;
  library.mustDeclare("completions");
  for (const value of ["", ids[0].slice(0, 3), ...ids.slice(-1), `zq${t.random.name()}`]) {
    const result = await library.complete(ref, "doc_id", value);
    const { completion } = t.match(result, { completion: { values: anyList } }, "The completion");
    const { values, hasMore } = completion;
    const missing =
      !hasMore && ids.find((id) => id.startsWith(value) && !values.some((it) => it === id));
    t.assert(!missing, `${show(missing)} starts with ${show(value)}, but is not offered.`, result);
    for (const offered of values) {
      const isId = !knowsAllIds || ids.some((id) => id === offered);
      t.assert(isId, `${show(offered)} is offered, but is not the id of a document.`, result);
      const unrelated = `${show(offered)} has nothing to do with ${show(value)}.`;
      t.assert(!value.startsWith("zq"), unrelated, result);
    }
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
    hints: {
      nudge: "The SDK answers completion/complete only for arguments that you mark.",
      outline:
        "Wrap the schema last: `completable(z.string().describe(…), callback)`. A later `.describe` drops the mark.",
    },
    run: withLibrary(["5", "6"], (t, library) =>
      expectCompletions(t, library, { type: "ref/prompt", name: "format" }),
    ),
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
    hints: {
      nudge: "A template's variables are completed apart from a prompt's arguments.",
      outline:
        "Beside `list: undefined`, add `complete: { doc_id: (typed) => completeId(documents, typed) }`.",
    },
    run: withLibrary(["4", "6"], (t, library) =>
      expectCompletions(t, library, { type: "ref/resource", uri: TEMPLATE }),
    ),
  },
];
