import {
  brief,
  checkGroup,
  contentWithText,
  legacy,
  nonStrings,
  type Tester,
} from "../../../grader/author.ts";
import { type Library, withLibrary, withOneLibrary } from "./library.ts";

export interface Passage {
  id: string;
  before: string;
  text: string;
  after: string;
}

/** A part of some document that occurs in it only once, so that every way to replace it agrees. */
export async function findPassage(t: Tester, library: Library): Promise<Passage> {
  for (const id of library.ids) {
    const whole = await library.original(id);
    const isUnique = (part: string) => whole.indexOf(part) === whole.lastIndexOf(part);
    const words = whole.match(/[a-z]{3,}|\d{3,}/gi) ?? [];
    const text = t.random.shuffle(words).find(isUnique) ?? whole;
    const [before = "", after = ""] = whole.split(text);
    if (text) return { id, before, text, after };
  }
  return t.fail("Every document is empty, so there is nothing to edit.");
}

/** Replaces the passage, sees that the next read shows it, and returns the new passage. */
export async function edit(
  t: Tester,
  library: Library,
  passage: Passage,
  text: string,
): Promise<Passage & { confirmation: unknown }> {
  const { id, before, after } = passage;
  const args = { doc_id: id, old_str: passage.text, new_str: text };
  const confirmation = await library.mustSucceed("edit_document", args);
  t.match(await library.read(id), before + text + after, `After the edit, the text of ${id}`);
  return { ...passage, text, confirmation };
}

/** Shows that an edit works. */
async function editSomething(t: Tester, library: Library): Promise<Passage> {
  return edit(t, library, await findPassage(t, library), t.random.text());
}

export const editing = checkGroup({ category: "primitives", points: 1, about: "2" }, [
  {
    id: "edit-described",
    title: "edit_document and its three arguments are described",
    rule: brief(
      "The tool has a description, and so have the required strings doc_id, old_str and new_str.",
    ),
    nudge: "Could a model tell from the listing that old_str must match exactly?",
    outline:
      'Register it as in TODO 1. Give the tool a `description`, and each of the three arguments `z.string().describe("…")`.',
    run: withLibrary(["2"], (_t, library) =>
      library.mustDescribe("edit_document", ["doc_id", "old_str", "new_str"]),
    ),
  },
  {
    id: "edits",
    title: "An edit shows in the next read, and changes nothing else",
    points: 3,
    rule: brief(
      "edit_document replaces old_str with new_str, which may be empty, and keeps the result.",
    ),
    nudge: "Strings never change. `replace` returns a new one: where does it go?",
    outline:
      "Get the text, replace `old_str` in it, store the new text with `documents.set`, and " +
      "return a text block that confirms the edit. An empty `new_str` deletes the passage.",
    run: withLibrary(["1", "2"], async (t, library) => {
      const passage = await findPassage(t, library);
      const others = new Map<string, string>();
      for (const id of library.ids.slice(0, 5)) others.set(id, await library.original(id));
      others.delete(passage.id);
      const edited = await edit(t, library, passage, t.random.text());
      t.match(edited.confirmation, { content: contentWithText }, "The confirmation of the edit");
      await edit(t, library, edited, "");
      for (const [id, text] of others) t.match(await library.read(id), text, `The unedited ${id}`);
    }),
  },
  {
    id: "new-text-literal",
    title: "$& in the new text stays text",
    points: 2,
    rule: brief("new_str is plain text."),
    nudge:
      "Compare the new_str that was sent with the text that was stored. What does `replace` do with a `$`?",
    outline:
      "In a replacement string, `$&` and `$$` have a special meaning. In the result of a " +
      "function they have none, so write `text.replace(old_str, () => new_str)`.",
    run: withOneLibrary(["1", "2"], async (t, library) => {
      await edit(t, library, await findPassage(t, library), `$& $$ $' $1 \\1 ${t.random.name()}`);
    }),
  },
  {
    id: "old-text-literal",
    title: "The old text is not treated as a pattern",
    rule: brief("old_str is plain text."),
    nudge: "What does `(a+b)` match once it is made into a regular expression?",
    outline: "Search with the string itself: `includes` and `replace` both take one.",
    run: withOneLibrary(["1", "2"], async (t, library) => {
      const formula = `(a+b)*[${t.random.name()}]?`;
      const passage = await edit(t, library, await findPassage(t, library), formula);
      await edit(t, library, passage, t.random.text());
    }),
  },
  {
    id: "edit-no-match",
    title: "Text that does not match is a tool error",
    category: "error-codes",
    points: 2,
    rule: brief("An old_str that is not in the document gives isError: true, and changes nothing."),
    nudge: "What does `replace` do when it finds nothing? What will the model then tell the user?",
    outline: "Test with `text.includes(old_str)` first, and throw if it is not there.",
    run: withLibrary(["1", "2"], async (t, library) => {
      const { id, before, text, after } = await editSomething(t, library);
      const args = { doc_id: id, old_str: t.random.text(), new_str: t.random.text() };
      await library.mustGiveToolError("edit_document", args, "old_str is not in the document");
      t.match(await library.read(id), before + text + after, `After a failed edit, ${id}`);
    }),
  },
  {
    id: "edit-unknown",
    title: "Editing an unknown id is a tool error",
    category: "error-codes",
    rule: legacy(
      "server/tools#error-handling",
      "A tool that fails returns a result with isError: true.",
    ),
    nudge: "An edit of a document that does not exist must neither succeed nor create it.",
    outline: "Look the document up first, and throw if there is none.",
    run: withOneLibrary(["1", "2"], async (t, library) => {
      const { text } = await editSomething(t, library);
      const doc_id = `${t.random.name()}.md`;
      const args = { doc_id, old_str: text, new_str: t.random.text() };
      await library.mustGiveToolError("edit_document", args, "There is no such document");
      const created = `The edit failed, yet it has created ${doc_id}.`;
      await library.mustRefuse(
        "edit_document",
        { ...args, old_str: "" },
        "There is no such document, yet the edit succeeded.",
      );
      await library.mustRefuse("read_doc_contents", { doc_id }, created);
    }),
  },
  {
    id: "edit-bad-arguments",
    title: "An edit with a missing or non-string argument is refused",
    category: "error-codes",
    rule: legacy("server/tools#security-considerations", "A server validates every tool input."),
    nudge: "The SDK refuses whatever does not fit your schema. What does yours let through?",
    outline: "Use a plain `z.string()`: not optional, with no default and no coercion.",
    run: withOneLibrary(["1", "2"], async (t, library) => {
      const { id, text } = await editSomething(t, library);
      const args = { doc_id: id, old_str: text, new_str: t.random.text() };
      for (const [name, value] of Object.entries(args)) {
        for (const other of nonStrings(t, value)) {
          const accepted = `${name} is missing or no string, yet the edit succeeded.`;
          await library.mustRefuse("edit_document", { ...args, [name]: other }, accepted);
        }
      }
    }),
  },
]);
