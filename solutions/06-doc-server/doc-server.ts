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

/** The SDK may build several servers for one client, so the documents stay outside the factory. */
export function serveDocuments(documents: Documents): void {
  serveStdio(() => createDocServer(documents));
}

export function createDocServer(documents: Documents): McpServer {
  const server = new McpServer({ name: "docs", version: "1.0.0" });
  for (const add of [addReadTool, addEditTool, addIndex, addTemplate, addFormatPrompt]) {
    try {
      add(server, documents);
    } catch (error) {
      // An unfilled TODO throws. Continue, so that you can try each part as soon as it is written.
      console.error(`${add.name} is left out. ${error}`);
    }
  }
  return server;
}

function addReadTool(server: McpServer, documents: Documents): void {
  // #region TODO 1: Register the tool `read_doc_contents`, with the string argument `doc_id`.
  // It returns the text of that document in `documents`, as one text block. The tool and its
  // argument each need a description, because that is all that the model knows about them. An
  // unknown id is a tool error (`isError: true`). `noSuchDocument` gives a message for it.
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
  // It replaces `old_str` with `new_str`, exactly as they are written, and later reads show the
  // change. The tool and each argument need a description. Confirm an edit with a text block, in
  // your own words. An edit that cannot be made is a tool error and changes nothing.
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
  // A client that reads it must be able to tell from the result that it is application/json.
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
  // Every document can be read through it, whatever its id. A URI that names no document gets the
  // JSON-RPC error for a missing resource, so that the client knows that the server is not at
  // fault.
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
  // It returns a user message that asks the model to rewrite that document in Markdown. The message
  // names the document and the tool `edit_document`. Getting the prompt changes no document.
  // Not graded: an unknown id should be a ProtocolError whose code is InvalidParams.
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
  // Then make the prompt and the template both offer these ids as completions of `doc_id`.
  return [...documents.keys()].filter((id) => id.startsWith(typed));
  // #endregion
}

/** An error message that tells a model or a person which ids exist. */
function noSuchDocument(documents: Documents, id: string): string {
  return `There is no document "${id}". The ids are: ${[...documents.keys()].join(", ")}`;
}
