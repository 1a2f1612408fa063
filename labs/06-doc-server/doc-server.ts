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
  // TODO 1: Register the tool `read_doc_contents`, with the string argument `doc_id`.
  // It returns the text of that document in `documents`, as one text block. The tool and its
  // argument each need a description, because that is all that the model knows about them. An
  // unknown id is a tool error (`isError: true`). `noSuchDocument` gives a message for it.
  throw new Error("TODO 1");
}

function addEditTool(server: McpServer, documents: Documents): void {
  // TODO 2: Register `edit_document`, with the strings `doc_id`, `old_str` and `new_str`.
  // It replaces `old_str` with `new_str`, exactly as they are written, and later reads show the
  // change. The tool and each argument need a description. Confirm an edit with a text block, in
  // your own words. An edit that cannot be made is a tool error and changes nothing.
  throw new Error("TODO 2");
}

function addIndex(server: McpServer, documents: Documents): void {
  // TODO 3: Register the resource `docs://documents`: a JSON array of the ids.
  // A client that reads it must be able to tell from the result that it is application/json.
  throw new Error("TODO 3");
}

function addTemplate(server: McpServer, documents: Documents): void {
  // TODO 4: Register the template `docs://documents/{doc_id}`: one document, as text/plain.
  // Every document can be read through it, whatever its id. A URI that names no document gets the
  // JSON-RPC error for a missing resource, so that the client knows that the server is not at
  // fault.
  throw new Error("TODO 4");
}

function addFormatPrompt(server: McpServer, documents: Documents): void {
  // TODO 5: Register the prompt `format`, with the described, required argument `doc_id`.
  // It returns a user message that asks the model to rewrite that document in Markdown. The message
  // names the document and the tool `edit_document`. Getting the prompt changes no document.
  // Not graded: an unknown id should be a ProtocolError whose code is InvalidParams.
  throw new Error("TODO 5");
}

function completeId(documents: Documents, typed: string): string[] {
  // TODO 6: Return the ids that start with what the user has typed so far.
  // Then make the prompt and the template both offer these ids as completions of `doc_id`.
  throw new Error("TODO 6");
}

/** An error message that tells a model or a person which ids exist. */
function noSuchDocument(documents: Documents, id: string): string {
  return `There is no document "${id}". The ids are: ${[...documents.keys()].join(", ")}`;
}
