import {
  anyText,
  brief,
  type Check,
  checkGroup,
  eraCheck,
  exitCheck,
  legacy,
  nonStrings,
  type OpenedServer,
  type Tester,
} from "../../../grader/author.ts";
import { INDEX, uriOf, withLibrary } from "./library.ts";

const PLACES = { serving: "doc-server.ts serveDocuments", factory: "1" };

/** The server is alive once TODO 1 is filled in, whatever the other TODOs throw. */
function afterFirstTodo(check: Check): Check {
  return {
    ...check,
    run(t) {
      t.relevantTodos = ["1"];
      return check.run(t);
    },
  };
}

const listsTool = (_t: Tester, server: OpenedServer) =>
  server.mustList("tools", "read_doc_contents");

/** A handler may start a timer, so each one runs. What it answers is for other checks to judge. */
async function useEverything(t: Tester, server: OpenedServer): Promise<void> {
  await listsTool(t, server);
  const doc_id = "plan.md";
  const edit = { doc_id, old_str: "March", new_str: "May" };
  const { wire } = server;
  await wire.request("tools/call", { name: "read_doc_contents", arguments: { doc_id } });
  // An outside server may stay silent for what it lacks.
  if (t.command) return;
  await wire.request("tools/call", { name: "edit_document", arguments: edit });
  for (const uri of [INDEX, uriOf(doc_id)]) await wire.request("resources/read", { uri });
  await wire.request("prompts/get", { name: "format", arguments: { doc_id } });
}

export const lifecycle: Check[] = [
  eraCheck("legacy", 2, PLACES, listsTool),
  eraCheck("modern", 2, PLACES, listsTool),
  exitCheck(PLACES.serving, useEverything),
].map(afterFirstTodo);

export const reading = checkGroup({ category: "primitives", points: 2, about: "1" }, [
  {
    id: "read-described",
    title: "read_doc_contents and its argument are described",
    points: 1,
    rule: brief("The tool has a description, and so has its required string `doc_id`."),
    nudge: "The model sees the listing and nothing else. Does it say what doc_id is?",
    outline:
      "Call `server.registerTool(name, { description, inputSchema }, handler)`. The schema is " +
      '`z.object({ doc_id: z.string().describe("…") })`.',
    run: withLibrary(["1"], (_t, library) => library.mustDescribe("read_doc_contents", ["doc_id"])),
  },
  {
    id: "reads",
    title: "read_doc_contents returns a document's text",
    rule: brief("The tool returns the whole text, unchanged, as one text block."),
    nudge: "Look the id up in the `documents` that your function is handed.",
    outline:
      'Get the text with `documents.get(doc_id)`, and return `{ content: [{ type: "text", ' +
      'text }] }` with nothing added or trimmed. The empty text "" is a document too.',
    run: withLibrary(["1"], async (t, library) => {
      const texts: string[] = [];
      await library.tryEach(library.ids.slice(0, 10), async (id) => {
        texts.push(await library.read(id));
        if (library.seeded) t.match(texts.at(-1), library.seeded[id], `The text of ${id}`);
      });
      t.match(texts.join(""), anyText, "The text of the documents");
    }),
  },
  {
    id: "read-unknown",
    title: "Reading an unknown id is a tool error",
    category: "error-codes",
    rule: legacy(
      "server/tools#error-handling",
      "A tool that fails returns a result with isError: true.",
    ),
    nudge: "How does the model tell an error from a document that says 'not found'?",
    outline:
      "If `documents.get` gives undefined, throw `new Error(noSuchDocument(documents, " +
      "doc_id))`. The SDK turns whatever a tool throws into a result with `isError: true`.",
    run: withLibrary(["1"], async (t, library) => {
      await library.read(library.ids[0]);
      const doc_id = `${t.random.name()}.md`;
      await library.mustGiveToolError("read_doc_contents", { doc_id }, "There is no such document");
      for (const other of nonStrings(t, library.ids[0])) {
        const accepted = "doc_id is missing or no string, yet the call succeeded.";
        await library.mustRefuse("read_doc_contents", { doc_id: other }, accepted);
      }
    }),
  },
]);
