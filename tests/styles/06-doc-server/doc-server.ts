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
  server.registerTool(
    "read_doc_contents",
    {
      title: "Read",
      description: "Get a doc",
      annotations: { readOnlyHint: true },
      inputSchema: z.object({ doc_id: z.string().min(1).describe("Which") }),
    },
    async ({ doc_id }) => {
      const text = documents.get(doc_id);
      return text === undefined
        ? failure(noSuchDocument(documents, doc_id))
        : { content: [{ text, type: "text" }], isError: false };
    },
  );
}

function addEditTool(server: McpServer, documents: Documents): void {
  const inputSchema = z.object({
    new_str: z.string().describe("Put in"),
    old_str: z.string().min(1).describe("Take out"),
    doc_id: z.string().describe("Which"),
  });
  server.registerTool("edit_document", { description: "Swap text", inputSchema }, (args) => {
    const pieces = documents.get(args.doc_id)?.split(args.old_str);
    if (!pieces) return failure("Unknown doc");
    if (pieces.length === 1) return failure("No match");
    if (pieces.length > 2) return failure("Ambiguous: quote more");
    documents.set(args.doc_id, pieces.join(args.new_str));
    return {
      content: [
        { type: "text", text: "OK" },
        { type: "text", text: "1 change" },
      ],
    };
  });
}

function addIndex(server: McpServer, documents: Documents): void {
  server.registerResource(
    "all",
    "docs://documents",
    { mimeType: "application/json" },
    async () => ({
      contents: [
        {
          text: JSON.stringify([...documents.keys()].sort(), null, 2),
          mimeType: "application/json",
          uri: "docs://documents",
        },
      ],
    }),
  );
}

function addTemplate(server: McpServer, documents: Documents): void {
  const template = new ResourceTemplate("docs://documents/{doc_id}", {
    list: () => ({
      resources: [...documents.keys()].map((name) => ({
        name,
        uri: `docs://documents/${encodeURIComponent(name)}`,
      })),
    }),
    complete: { doc_id: async (typed) => completeId(documents, typed) },
  });
  server.registerResource("one", template, { mimeType: "text/plain" }, (uri, variables) => {
    const text = documents.get(decoded(`${variables.doc_id}`));
    if (text === undefined) throw new ResourceNotFoundError(uri.href);
    return { contents: [{ text, uri: uri.toString(), mimeType: "text/plain" }] };
  });
}

function addFormatPrompt(server: McpServer, documents: Documents): void {
  const doc_id = completable(z.string().describe("Which"), (typed) => completeId(documents, typed));
  server.registerPrompt("format", { argsSchema: z.object({ doc_id }) }, (args) => {
    if (!documents.has(args.doc_id))
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        noSuchDocument(documents, args.doc_id),
      );
    return {
      description: "Markdown",
      messages: [
        {
          role: "user",
          content: { type: "text", text: `Turn <doc>${args.doc_id}</doc> into Markdown.` },
        },
        { role: "assistant", content: { type: "text", text: "I will use edit_document." } },
      ],
    };
  });
}

function completeId(documents: Documents, typed: string): string[] {
  return [...documents.keys()]
    .filter((id) => id.toLowerCase().startsWith(typed.toLowerCase()))
    .sort();
}

/** An error message that lets its reader, model or human, get the next try right. */
function noSuchDocument(documents: Documents, id: string): string {
  return `There is no document "${id}". The ids are: ${[...documents.keys()].join(", ")}`;
}

function decoded(escaped: string): string {
  try {
    return decodeURIComponent(escaped);
  } catch {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Bad escape");
  }
}

function failure(text: string) {
  return { isError: true, content: [{ type: "text" as const, text }] };
}
