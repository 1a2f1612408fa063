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
  // TODO 1: Register the tool `read_doc_contents`, with the string argument `doc_id`.
  // It returns the document as one text block. Describe the tool, and `.describe()` the argument:
  // those words are all that the model knows. An unknown id is a tool error (`isError: true`),
  // which the SDK makes out of whatever a tool throws.
  throw new Error("TODO 1");
}

function addEditTool(server: McpServer, documents: Documents): void {
  // TODO 2: Register `edit_document`, with the strings `doc_id`, `old_str` and `new_str`.
  // It replaces `old_str` with `new_str`, both taken literally, and keeps the result. Describe the
  // tool and each argument. Confirm an edit with a text block, in your own words.
  // An unknown id, or an `old_str` that is not there, is a tool error.
  // Careful: `replace` gives `$&` in its second argument a meaning, unless that is a function.
  throw new Error("TODO 2");
}

function addIndex(server: McpServer, documents: Documents): void {
  // TODO 3: Register the resource `docs://documents`: a JSON array of the ids.
  // A read returns `{ contents: [{ uri, mimeType, text }] }`. The MIME type is application/json,
  // and the client goes by the one in the contents when it decides whether to parse the text.
  throw new Error("TODO 3");
}

function addTemplate(server: McpServer, documents: Documents): void {
  // TODO 4: Register the template `docs://documents/{doc_id}`: one document, as text/plain.
  // Use `new ResourceTemplate(template, { list: undefined })`. The variable arrives as it stood in
  // the URI, so "meeting notes.md" is "meeting%20notes.md". `querystring.unescape` decodes it and,
  // unlike `decodeURIComponent`, does not throw at a stray "%". Resources have no `isError`: for
  // an unknown id throw `new ResourceNotFoundError(uri.href)`. A plain Error says that you crashed.
  throw new Error("TODO 4");
}

function addFormatPrompt(server: McpServer, documents: Documents): void {
  // TODO 5: Register the prompt `format`, with the described, required argument `doc_id`.
  // It returns a user message that asks the model to rewrite that document in Markdown. Name the
  // document and the tool `edit_document`. A prompt only returns messages: it edits nothing.
  // Not graded: refuse an unknown id with a ProtocolError whose code is InvalidParams.
  throw new Error("TODO 5");
}

function completeId(documents: Documents, typed: string): string[] {
  // TODO 6: Return the ids that start with what the user has typed so far.
  // Then offer them in both places. In the prompt, wrap the described schema in
  // `completable(schema, callback)`. In the template, add `complete: { doc_id: callback }`.
  throw new Error("TODO 6");
}

/** An error message that lets its reader, model or human, get the next try right. */
function noSuchDocument(documents: Documents, id: string): string {
  return `There is no document "${id}". The ids are: ${[...documents.keys()].join(", ")}`;
}
