import {
  brief,
  checkGroup,
  inAnyOrder,
  legacy,
  modern,
  parseJson,
  satisfying,
  textOf,
} from "../../../grader/author.ts";
import { edit, findPassage } from "./editing.ts";
import {
  encodeId,
  INDEX,
  type Library,
  mime,
  TEMPLATE,
  uriOf,
  withLibrary,
  withOneLibrary,
} from "./library.ts";

const someIds = satisfying(
  "a JSON array of ids",
  (it) => Array.isArray(it) && it.length > 0 && it.every((id) => typeof id === "string"),
);

async function expectDocument(library: Library, id: string): Promise<void> {
  await library.mustFetch(id, await library.original(id));
}

export const resources = checkGroup({ category: "primitives", points: 2, about: "4" }, [
  {
    id: "index-listed",
    title: "docs://documents is listed",
    points: 1,
    about: "3",
    rule: legacy(
      "server/resources#listing-resources",
      "A server declares its resources and lists them.",
    ),
    nudge: "An application can attach only the resources that it finds in resources/list.",
    outline:
      'Call `server.registerResource(name, "docs://documents", { mimeType }, callback)`, as in the brief\'s example.',
    run: withLibrary(["3"], async (_t, library) => {
      library.mustDeclare("resources");
      await library.mustListAs("resources", INDEX, "application/json");
    }),
  },
  {
    id: "index",
    title: "It holds the ids, as JSON",
    about: "3",
    rule: brief(
      "docs://documents is a JSON array of all ids, with the MIME type application/json.",
    ),
    nudge:
      "A resource holds text. How does the client learn from the result that it should parse this text?",
    outline:
      'Return `{ contents: [{ uri: uri.href, mimeType: "application/json", text }] }`, where ' +
      "the text is `JSON.stringify([...documents.keys()])`. The client uses the MIME type in " +
      "the contents.",
    run: withLibrary(["3"], async (t, library) => {
      const result = await library.readResource(INDEX);
      const contents = [{ uri: INDEX, mimeType: mime("application/json") }];
      t.match(result, { contents }, `The read of ${INDEX}`);
      const text = result.contents?.[0]?.text;
      const ids = library.seeded ? inAnyOrder(library.ids) : someIds;
      t.match(parseJson(textOf(text)) ?? text, ids, "Its text");
    }),
  },
  {
    id: "template-listed",
    title: "The template docs://documents/{doc_id} is listed",
    points: 1,
    rule: brief("resources/templates/list has the template docs://documents/{doc_id}."),
    nudge: "A URI with a variable in it is a template, and templates have a list of their own.",
    outline:
      'Pass `registerResource` a `new ResourceTemplate("docs://documents/{doc_id}", { list: undefined })` in place of the URI string.',
    run: withLibrary(["4"], (_t, library) =>
      library.mustListAs("resourceTemplates", TEMPLATE, "text/plain"),
    ),
  },
  {
    id: "template",
    title: "It gives a document as plain text",
    rule: brief("A read through the template gives the document's text, its URI and text/plain."),
    nudge: "The callback's second argument holds what the variable matched.",
    outline: 'Return `{ contents: [{ uri: uri.href, mimeType: "text/plain", text }] }`.',
    run: withLibrary(["4"], async (_t, library) => {
      const plain = library.ids.filter((id) => encodeId(id) === id).slice(1, 5);
      await library.tryEach([library.ids[0], ...plain], (id) => expectDocument(library, id));
    }),
  },
  {
    id: "template-spaces",
    title: "It finds an id with spaces",
    rule: brief("An id is percent-encoded in its URI, and the template still finds it."),
    nudge: "A URI has no spaces. What exactly does your callback get for meeting%20notes.md?",
    outline:
      'The variable arrives as it is written in the URI, so "meeting notes.md" is ' +
      '"meeting%20notes.md". Look up `querystring.unescape(String(doc_id))`. `decodeURI` does ' +
      "not decode %26 and %2B, and `decodeURIComponent` throws at a % that starts no escape.",
    run: withOneLibrary(["4"], async (t, library) => {
      const spaced = library.ids.filter((id) => id.includes(" "));
      if (spaced.length === 0) t.skip(`${INDEX} lists no id with a space.`);
      for (const id of spaced.slice(0, 5)) await expectDocument(library, id);
    }),
  },
  {
    id: "template-fresh",
    title: "An edit shows through the template",
    points: 1,
    rule: brief("The tools and the template share the same documents."),
    nudge: "When does your template look at the documents: once, or at each read?",
    outline: "Call `documents.get` inside the callback, and keep no copy.",
    run: withOneLibrary(["1", "2", "4"], async (t, library) => {
      let passage = await findPassage(t, library);
      await expectDocument(library, passage.id);
      for (const text of [t.random.text(), t.random.text()]) {
        passage = await edit(t, library, passage, text);
        const { id, before, after } = passage;
        await library.mustFetch(id, before + text + after, "After the edit, the");
      }
    }),
  },
  {
    id: "template-unknown",
    title: "An unknown document is a JSON-RPC error",
    category: "error-codes",
    rule: modern(
      "server/resources#error-handling",
      "A missing resource is the error -32602, never empty contents.",
    ),
    nudge:
      "Which code did the client get? -32603 says that the server is broken. What in your callback threw?",
    outline:
      "Resources have no `isError`, and a plain Error becomes -32603. Throw `new " +
      "ResourceNotFoundError(uri.href)`. Decode with `querystring.unescape`: unlike " +
      "`decodeURIComponent`, it does not throw at a malformed % escape.",
    run: withLibrary(["4"], async (t, library) => {
      await library.fetch(library.ids[0]);
      await library.mustNotFind(uriOf(`${t.random.name()}.md`));
      const uri = `${INDEX}/${t.random.name()}%.md`;
      await library.mustNotFind(uri, `The error for the malformed % escape in ${uri}`);
    }),
  },
]);
