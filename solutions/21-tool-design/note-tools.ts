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
  // #region TODO 1: Register the search tool, which finds notes a page at a time.
  // The brief has its arguments and its result. Its name, descriptions, schemas and annotations are
  // your design. `notePaths` lists the notes, and `structured` builds a result.
  server.registerTool(
    "search_notes",
    {
      title: "Search notes",
      description:
        "Finds the user's Markdown notes that contain a text. Each match has a path and a short " +
        "snippet: pass the path to read_note for the full text. If the result has a nextCursor, " +
        "there are more matches.",
      inputSchema: z.strictObject({
        query: z
          .string()
          .describe("Plain text to look for, in any letter case. Empty for all notes"),
        limit: z
          .int()
          .min(1)
          .max(LIMITS.largestPage)
          .default(LIMITS.defaultPage)
          .describe("The most notes to return"),
        cursor: z.string().optional().describe("The nextCursor of the last page for this query"),
      }),
      outputSchema: z.object({
        notes: z.array(z.object({ path: z.string(), snippet: z.string() })),
        total: z.int().describe("The number of matching notes, on all pages together"),
        nextCursor: z.string().optional(),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ query, limit, cursor }) => {
      // The cursor names the last note shown. A position would shift when notes come and go.
      const lastShown = Buffer.from(cursor ?? "", "base64url").toString();
      if (cursor && mimeTypeOf(lastShown) !== MARKDOWN) {
        throw new Error("That cursor is not valid. Pass a nextCursor unchanged, or leave it out.");
      }

      const matches = [];
      for (const path of await notePaths(root)) {
        const text = await readFile(join(root, path), "utf8").catch(() => undefined);
        const at = text?.toLowerCase().indexOf(query.toLowerCase()) ?? -1;
        if (text === undefined || at === -1) continue;
        const start = Math.max(0, at - LIMITS.snippet / 4);
        // The cut may split an emoji, and a model's API may refuse half of one.
        const snippet = text.slice(start, start + LIMITS.snippet).replace(/\p{Surrogate}/gu, "");
        matches.push({ path, snippet });
      }

      const remaining = matches.filter(({ path }) => path > lastShown);
      const notes = remaining.slice(0, limit);
      const last = remaining.length > limit ? notes.at(-1) : undefined;
      const nextCursor = last && Buffer.from(last.path).toString("base64url");
      const links = notes.map(({ path }) => ({
        type: "resource_link" as const,
        uri: `notes:///${encodeURIComponent(path)}`,
        name: path,
        mimeType: MARKDOWN,
      }));
      return structured({ notes, total: matches.length, nextCursor }, links);
    },
  );
  // #endregion
}

/** The absolute path of the file that the model calls `path`. That file need not exist. */
async function locate(root: string, path: string): Promise<string> {
  // #region TODO 2: Throw if `path` leads out of the folder, in any of the ways in the brief.
  // A model takes paths from whatever it has read, so treat each one as a stranger's input.
  const file = resolve(root, path);
  const fromRoot = relative(root, file);
  // On Windows, the way to another drive is an absolute path.
  if (fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot)) {
    throw new Error(`"${path}" is outside the notes folder. Use a path such as trips/oslo.md.`);
  }
  // A link can lead anywhere, also to a file that only a write would create. So none is followed.
  for (let step = file; relative(root, step) !== ""; step = dirname(step)) {
    const stats = await lstat(step).catch(() => undefined);
    if (stats?.isSymbolicLink()) {
      throw new Error(`"${path}" goes through a symbolic link. Use a path from search_notes.`);
    }
  }
  return file;
  // #endregion
}

function addReadTool(server: McpServer, root: string): void {
  // #region TODO 2: Register the read tool, which gives a note's text, a long one in parts.
  // The SDK makes a tool error out of whatever a tool throws, and the model reads its message.
  server.registerTool(
    "read_note",
    {
      title: "Read a note",
      description:
        "Returns the Markdown text of one note. Find its path with search_notes. A note of over " +
        `${LIMITS.part} characters comes in parts: pass nextCursor as cursor to get the next one.`,
      inputSchema: z.strictObject({
        path: z.string().describe("The note's path in the notes folder, such as trips/oslo.md"),
        cursor: z.string().optional().describe("The nextCursor of the last part of this note"),
      }),
      outputSchema: z.object({ text: z.string(), nextCursor: z.string().optional() }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ path, cursor = "0" }) => {
      const file = await locate(root, path);
      if (mimeTypeOf(path) !== MARKDOWN) {
        throw new Error(`"${path}" is not a note: those end in .md. For an image, use view_image.`);
      }
      // Node's own message would show the absolute path, and would not say what to do.
      const whole = await readFile(file, "utf8").catch(() => {
        throw new Error(`There is no note "${path}". Use search_notes to find its path.`);
      });

      // A string's own `slice` could cut an emoji in two.
      const characters = [...whole];
      const start = Number(cursor);
      if (!/^\d*$/.test(cursor) || start > characters.length) {
        throw new Error("That cursor does not fit this note. Leave it out to start again.");
      }
      const end = start + LIMITS.part;
      const nextCursor = end < characters.length ? String(end) : undefined;
      return structured({ text: characters.slice(start, end).join(""), nextCursor });
    },
  );
  // #endregion
}

function addImageTool(server: McpServer, root: string): void {
  // #region TODO 3: Register the image tool, which lets the model see a picture from the folder.
  // `mimeTypeOf` knows the kinds of file.
  server.registerTool(
    "view_image",
    {
      title: "View an image",
      description:
        "Shows a PNG or JPEG image from the notes folder. Use it when a note refers to a picture " +
        `that matters for the task. An image of over ${LIMITS.image} bytes is refused.`,
      inputSchema: z.strictObject({
        path: z.string().describe("The image's path in the notes folder, such as trips/map.png"),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ path }) => {
      const file = await locate(root, path);
      const mimeType = mimeTypeOf(path);
      if (!mimeType?.startsWith("image/")) {
        throw new Error(`"${path}" is not a PNG or JPEG image. For a note, use read_note.`);
      }
      const missing = () => {
        throw new Error(`There is no image "${path}". Start the path at the notes folder.`);
      };
      const { size } = await stat(file).catch(missing);
      if (size > LIMITS.image) {
        throw new Error(
          `"${path}" is over ${LIMITS.image} bytes. Ask the user for a smaller copy.`,
        );
      }
      const data = await readFile(file, "base64").catch(missing);
      return { content: [{ type: "image", data, mimeType }] };
    },
  );
  // #endregion
}

function addWriteTool(server: McpServer, root: string): void {
  // #region TODO 4: Register the write tool, which saves a note.
  // The model may not know that a path is taken, and the user must not lose a note because of that.
  server.registerTool(
    "write_note",
    {
      title: "Write a note",
      description:
        "Saves a Markdown note, and creates the folders that it needs. It replaces an existing " +
        "note only if overwrite is true. The old text is then lost, so read it first.",
      inputSchema: z.strictObject({
        path: z.string().describe("Where to save it in the notes folder. It must end in .md"),
        content: z.string().describe("The whole text of the note"),
        overwrite: z.boolean().default(false).describe("Whether to replace an existing note"),
      }),
      annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: false },
    },
    async ({ path, content, overwrite }) => {
      const file = await locate(root, path);
      if (mimeTypeOf(path) !== MARKDOWN) {
        throw new Error(`Only notes can be written. Change "${path}" to a path that ends in .md.`);
      }
      const failed = ({ code, syscall }: NodeJS.ErrnoException) => {
        if (code === "EEXIST" && syscall === "open") {
          throw new Error(`"${path}" exists. Choose another path, or set overwrite to replace it.`);
        }
        throw new Error(`"${path}" cannot be written (${code}). Choose another path.`);
      };
      await mkdir(dirname(file), { recursive: true }).catch(failed);
      // "wx" looks and creates in one step, so two calls cannot both find the path free.
      await writeFile(file, content, { flag: overwrite ? "w" : "wx" }).catch(failed);
      return { content: [{ type: "text", text: `Saved ${path}.` }] };
    },
  );
  // #endregion
}

function addNoteResources(server: McpServer, root: string): void {
  // #region TODO 5: Serve each note as a resource, and add links to the search tool's results.
  // The URIs are your design. The SDK does not check that a link can be read, so try yours.
  server.registerResource(
    "note",
    new ResourceTemplate("notes:///{path}", { list: undefined }),
    { description: "The whole text of one note", mimeType: MARKDOWN },
    async (uri, variables) => {
      const path = querystring.unescape(String(variables.path));
      if (mimeTypeOf(path) !== MARKDOWN) throw new ResourceNotFoundError(uri.href);
      try {
        const text = await readFile(await locate(root, path), "utf8");
        return { contents: [{ uri: uri.href, mimeType: MARKDOWN, text }] };
      } catch {
        throw new ResourceNotFoundError(uri.href);
      }
    },
  );
  // #endregion
}

/** A result for a tool with an outputSchema. Some hosts show the model only `content`. */
function structured(value: Record<string, unknown>, more: ContentBlock[] = []): CallToolResult {
  return {
    structuredContent: value,
    content: [{ type: "text", text: JSON.stringify(value) }, ...more],
  };
}
