import { anyText, brief, type Check, type Era, eraCheck, legacy } from "../../../grader/author.ts";
import { withLibrary } from "./library.ts";

function servesEra(era: Era): Check {
  const check = eraCheck(era, 2, (_t, server) => server.mustList("tools", "read_doc_contents"));
  return {
    ...check,
    run(t) {
      t.relevantTodos = ["1"];
      return check.run(t);
    },
  };
}

export const eras: Check[] = [servesEra("legacy"), servesEra("modern")];

export const reading: Check[] = [
  {
    id: "read-described",
    title: "read_doc_contents and its argument are described",
    category: "primitives",
    points: 1,
    about: "1",
    rule: brief("The tool has a description, and so has its required string `doc_id`."),
    hints: {
      nudge: "The model sees the listing and nothing else. Does it say what doc_id is?",
      outline: 'Give the tool a `description`, and the argument `z.string().describe("…")`.',
    },
    run: withLibrary(["1"], (_t, library) => library.mustDescribe("read_doc_contents", ["doc_id"])),
  },
  {
    id: "reads",
    title: "read_doc_contents returns a document's text",
    category: "primitives",
    points: 2,
    about: "1",
    rule: brief("The tool returns the whole text, unchanged, as one text block."),
    hints: {
      nudge: "Look the id up in the `documents` that your function is handed.",
      outline: 'Return `{ content: [{ type: "text", text }] }`, with nothing added or trimmed.',
    },
    run: withLibrary(["1"], async (t, library) => {
      const texts = [];
      for (const id of library.ids.slice(0, 10)) {
        texts.push(await library.read(id));
        if (library.seeded) t.match(texts.at(-1), library.seeded[id], `The text of ${id}`);
      }
      t.match(texts.join(""), anyText, "The text of the documents");
    }),
  },
  {
    id: "read-unknown",
    title: "Reading an unknown id is a tool error",
    category: "error-codes",
    points: 2,
    about: "1",
    rule: legacy(
      "server/tools#error-handling",
      "A tool that fails returns a result with isError: true.",
    ),
    hints: {
      nudge: "How does the model tell an error from a document that says 'not found'?",
      outline: "If `documents.get` gives undefined, throw an Error that names the id.",
    },
    run: withLibrary(["1"], async (t, library) => {
      await library.read(library.ids[0]);
      const doc_id = `${t.random.name()}.md`;
      await library.mustGiveToolError("read_doc_contents", { doc_id }, "There is no such document");
    }),
  },
];
