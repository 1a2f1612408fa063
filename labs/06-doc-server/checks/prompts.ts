import {
  anyText,
  brief,
  type Check,
  including,
  type Json,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { type Library, TEMPLATE, withLibrary } from "./library.ts";

export const prompts: Check[] = [
  {
    id: "prompt-listed",
    title: "The prompt format is listed, with its argument described",
    category: "primitives",
    points: 1,
    rule: brief("The prompt `format` has the required, described argument `doc_id`."),
    hints: {
      nudge: "A host builds its form for the user from prompts/list.",
      outline:
        'Give `registerPrompt` an `argsSchema`: `z.object({ doc_id: z.string().describe("…") })`.',
    },
    run: withLibrary(["5"], async (t, library) => {
      library.declares("prompts");
      const prompt = await library.listed("prompts/list", "prompts", "name", "format");
      const argument = prompt.arguments?.find((each: Json) => each.name === "doc_id");
      t.match(argument, { required: true, description: anyText }, "The argument doc_id of format");
    }),
  },
  {
    id: "prompt",
    title: "Its messages name the document and edit_document",
    category: "primitives",
    points: 2,
    rule: brief(
      "The messages of `format`, one of them the user's, name the document and edit_document.",
    ),
    hints: {
      nudge:
        "These messages are all that the model gets. Which document, and how is it to be saved?",
      outline:
        'Return one message with `role: "user"` and one text block that has `doc_id` and "edit_document" in it.',
    },
    run: withLibrary(["5"], async (t, { wire, ids }) => {
      for (const doc_id of ids.slice(0, 2)) {
        const result = await wire.result("prompts/get", { name: "format", arguments: { doc_id } });
        t.match(result, { messages: including({ role: "user" }) }, "The prompt");
        for (const message of result.messages) {
          t.match(message, { content: { type: anyText } }, "A message of the prompt");
        }
        const said = result.messages
          .map(({ content }: Json) => content.text ?? content.resource?.uri ?? content.uri ?? "")
          .join("\n");
        const namesIt = said.includes(doc_id) || said.includes(encodeURIComponent(doc_id));
        t.assert(namesIt, `The messages never name the document ${doc_id}.`, result);
        t.assert(said.includes("edit_document"), "The messages never name edit_document.", result);
      }
    }),
  },
];

/** Matching by prefix is demanded, and looser matching (any case, any part) is allowed. */
async function expectCompletions(t: Tester, library: Library, ref: object): Promise<void> {
  const { wire, ids, knowsAllIds } = library;
  library.declares("completions");
  for (const value of ["", ids[0].slice(0, 3), ids.at(-1), `zq${t.random.name()}`] as string[]) {
    const argument = { name: "doc_id", value };
    const result = await wire.result("completion/complete", { ref, argument });
    const { values, hasMore } = result.completion;
    const missing = !hasMore && ids.find((id) => id.startsWith(value) && !values.includes(id));
    t.assert(!missing, `${show(missing)} starts with ${show(value)}, but is not offered.`, result);
    for (const offered of values) {
      const isId = !knowsAllIds || ids.includes(offered);
      t.assert(isId, `${show(offered)} is offered, but is not the id of a document.`, result);
      t.assert(
        !value.startsWith("zq"),
        `${show(offered)} has nothing to do with ${show(value)}.`,
        result,
      );
    }
  }
}

export const completions: Check[] = [
  {
    id: "completes-prompt",
    title: "doc_id is completed for the prompt",
    category: "primitives",
    points: 2,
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
