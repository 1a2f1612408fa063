import querystring from "node:querystring";
import {
  completable,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import type { Documents } from "./documents.ts";

/** The SDK may build several servers for one client, so the documents live outside the factory. */
export function serveDocuments(documents: Documents): void {
  serveStdio(() => createDocServer(documents));
}

export function createDocServer(documents: Documents): McpServer {
  const server = new McpServer({ name: "docs", version: "1.0.0" });
  for (const add of [addReadTool, addEditTool, addIndex, addTemplate, addFormatPrompt]) {
    try {
      add(server, documents);
    } catch (error) {
      // An unfilled TODO throws. Carry on, so that you can try each part as soon as it is written.
      console.error(`${add.name} is left out. ${error}`);
    }
  }
  return server;
}

function addReadTool(server: McpServer, documents: Documents): void {
  // #region TODO 1: Register the tool `read_doc_contents`, with the string argument `doc_id`.
  // It returns the document as one text block. Describe the tool, and `.describe()` the argument:
  // those words are all that the model knows. An unknown id is a tool error (`isError: true`),
  // which the SDK makes out of whatever a tool throws.
  server.registerTool(
    "read_doc_contents",
    {
      description: "Returns the whole text of one document.",
      inputSchema: z.object({ doc_id: z.string().describe("The document's id, such as plan.md") }),
      annotations: { readOnlyHint: true },
    },
    ({ doc_id }) => {
      const text = documents.get(doc_id);
      if (text === undefined) throw new Error(noSuchDocument(documents, doc_id));
      return { content: [{ type: "text", text }] };
    },
  );
  // #endregion
}

function addEditTool(server: McpServer, documents: Documents): void {
  // #region TODO 2: Register `edit_document`, with the strings `doc_id`, `old_str` and `new_str`.
  // It replaces `old_str` with `new_str`, both taken literally, and keeps the result. Describe the
  // tool and each argument. Confirm an edit with a text block, in your own words.
  // An unknown id, or an `old_str` that is not there, is a tool error.
  // Careful: `replace` gives `$&` in its second argument a meaning, unless that is a function.
  server.registerTool(
    "edit_document",
    {
      description: "Replaces one passage of a document. Read the document first.",
      inputSchema: z.object({
        doc_id: z.string().describe("The document's id, such as plan.md"),
        old_str: z.string().min(1).describe("The exact text to replace. It must occur only once"),
        new_str: z.string().describe("The text to put in its place. Empty to delete the passage"),
      }),
    },
    ({ doc_id, old_str, new_str }) => {
      const text = documents.get(doc_id);
      if (text === undefined) throw new Error(noSuchDocument(documents, doc_id));
      // The model reads these errors and tries again, so each one says what to do next.
      if (!text.includes(old_str)) {
        throw new Error(`old_str is not in ${doc_id}. Read it again and copy the text exactly.`);
      }
      if (text.indexOf(old_str) !== text.lastIndexOf(old_str)) {
        throw new Error(`old_str occurs more than once in ${doc_id}. Quote a longer passage.`);
      }
      const edited = text.replace(old_str, () => new_str);
      documents.set(doc_id, edited);
      return { content: [{ type: "text", text: `Edited ${doc_id}.` }] };
    },
  );
  // #endregion
}

function addIndex(server: McpServer, documents: Documents): void {
  // #region TODO 3: Register the resource `docs://documents`: a JSON array of the ids.
  // A read returns `{ contents: [{ uri, mimeType, text }] }`. The MIME type is application/json,
  // and the client goes by the one in the contents when it decides whether to parse the text.
  const mimeType = "application/json";
  server.registerResource(
    "documents",
    "docs://documents",
    { description: "The ids of all documents", mimeType },
    (uri) => ({
      contents: [{ uri: uri.href, mimeType, text: JSON.stringify([...documents.keys()]) }],
    }),
  );
  // #endregion
}

function addTemplate(server: McpServer, documents: Documents): void {
  // #region TODO 4: Register the template `docs://documents/{doc_id}`: one document, as text/plain.
  // Use `new ResourceTemplate(template, { list: undefined })`. The variable arrives as it stood in
  // the URI, so "meeting notes.md" is "meeting%20notes.md". `querystring.unescape` decodes it and,
  // unlike `decodeURIComponent`, does not throw at a stray "%". Resources have no `isError`: for
  // an unknown id throw `new ResourceNotFoundError(uri.href)`. A plain Error says that you crashed.
  const mimeType = "text/plain";
  server.registerResource(
    "document",
    new ResourceTemplate("docs://documents/{doc_id}", {
      list: undefined,
      complete: { doc_id: (typed) => completeId(documents, typed) },
    }),
    { description: "The text of one document", mimeType },
    (uri, { doc_id }) => {
      const text = documents.get(querystring.unescape(String(doc_id)));
      if (text === undefined) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: uri.href, mimeType, text }] };
    },
  );
  // #endregion
}

function addFormatPrompt(server: McpServer, documents: Documents): void {
  // #region TODO 5: Register the prompt `format`, with the described, required argument `doc_id`.
  // It returns a user message that asks the model to rewrite that document in Markdown. Name the
  // document and the tool `edit_document`. A prompt only returns messages: it edits nothing.
  // Not graded: refuse an unknown id with a ProtocolError whose code is InvalidParams.
  const id = z.string().describe("The id of the document to format");
  server.registerPrompt(
    "format",
    {
      description: "Rewrite a document in Markdown",
      argsSchema: z.object({ doc_id: completable(id, (typed) => completeId(documents, typed)) }),
    },
    ({ doc_id }) => {
      if (!documents.has(doc_id)) {
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, noSuchDocument(documents, doc_id));
      }
      const text =
        `Rewrite the document "${doc_id}" in Markdown, with headings, lists and tables where ` +
        "they help. Keep every fact. Read it with read_doc_contents, then save your version " +
        "with edit_document.";
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );
  // #endregion
}

function completeId(documents: Documents, typed: string): string[] {
  // #region TODO 6: Return the ids that start with what the user has typed so far.
  // Then offer them in both places. In the prompt, wrap the described schema in
  // `completable(schema, callback)`. In the template, add `complete: { doc_id: callback }`.
  return [...documents.keys()].filter((id) => id.startsWith(typed));
  // #endregion
}

/** An error message that lets its reader, model or human, get the next try right. */
function noSuchDocument(documents: Documents, id: string): string {
  return `There is no document "${id}". The ids are: ${[...documents.keys()].join(", ")}`;
}
