import { lstat, mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import querystring from "node:querystring";
import {
  type CallToolResult,
  type ContentBlock,
  McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { MARKDOWN, mimeTypeOf, notePaths } from "./files.ts";

const LIMITS = { defaultPage: 20, largestPage: 50, snippet: 200, part: 10_000, image: 300_000 };

/** `root` is the folder's absolute path, with no link in it. */
export function createNotesServer(root: string): McpServer {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  for (const add of [addSearchTool, addReadTool, addImageTool, addWriteTool, addNoteResources]) {
    try {
      add(server, root);
    } catch (error) {
      // An unfilled TODO throws. Carry on, so that you can try each part as soon as it is written.
      console.error(`${add.name} is left out. ${error}`);
    }
  }
  return server;
}

function addSearchTool(server: McpServer, root: string): void {
  // TODO 1: Register the search tool, which finds notes a page at a time.
  // The brief has its arguments and its result. Its name, descriptions, schemas and annotations are
  // your design. `notePaths` lists the notes, and `structured` builds a result.
  throw new Error("TODO 1");
}

/** The absolute path of the file that the model calls `path`. That file need not exist. */
async function locate(root: string, path: string): Promise<string> {
  // TODO 2: Throw if `path` leads out of the folder, in any of the ways in the brief.
  // A model takes paths from whatever it has read, so treat each one as a stranger's input.
  throw new Error("TODO 2");
}

function addReadTool(server: McpServer, root: string): void {
  // TODO 2: Register the read tool, which gives a note's text, a long one in parts.
  // The SDK makes a tool error out of whatever a tool throws, and the model reads its message.
  throw new Error("TODO 2");
}

function addImageTool(server: McpServer, root: string): void {
  // TODO 3: Register the image tool, which lets the model see a picture from the folder.
  // `mimeTypeOf` knows the kinds of file.
  throw new Error("TODO 3");
}

function addWriteTool(server: McpServer, root: string): void {
  // TODO 4: Register the write tool, which saves a note.
  // The model may not know that a path is taken, and the user must not lose a note because of that.
  throw new Error("TODO 4");
}

function addNoteResources(server: McpServer, root: string): void {
  // TODO 5: Serve each note as a resource, and add links to the search tool's results.
  // The URIs are your design. The SDK does not check that a link can be read, so try yours.
  throw new Error("TODO 5");
}

/** A result for a tool with an outputSchema. Some hosts show the model only `content`. */
function structured(value: Record<string, unknown>, more: ContentBlock[] = []): CallToolResult {
  return {
    structuredContent: value,
    content: [{ type: "text", text: JSON.stringify(value) }, ...more],
  };
}
