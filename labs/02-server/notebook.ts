// Given: a small application on your library, for the demos of this lab and the next two.

import { RpcError } from "../01-json-rpc/messages.ts";
import { classicPolicy, specPolicy, type ToolErrorPolicy } from "./policy.ts";
import { RESOURCE_NOT_FOUND } from "./protocol.ts";
import { Server, type ServerOptions } from "./server.ts";

/** The default policy is written in part B. With this, the notebook already runs after part A. */
export function demoPolicy(): ToolErrorPolicy {
  try {
    return specPolicy();
  } catch {
    console.error("Until part B, the notebook uses the classic policy.");
    return classicPolicy();
  }
}

export function notebook(options: Partial<ServerOptions> = {}): Server {
  const notes = new Map([["welcome", "Every message here was written by your code."]]);
  const server = new Server({
    info: { name: "notebook", version: "1.0.0" },
    capabilities: { tools: { listChanged: true }, resources: {}, prompts: {} },
    allow: ["save_note", "tell_time"],
    ...options,
  });

  server.tools.add(
    {
      name: "save_note",
      description: "Saves a note under a title.",
      inputSchema: {
        type: "object",
        properties: { title: { type: "string" }, text: { type: "string" } },
        required: ["title", "text"],
      },
    },
    ({ title, text }) => {
      notes.set(String(title), String(text));
      return { content: [{ type: "text", text: `Saved. There are ${notes.size} notes.` }] };
    },
  );

  server.tools.add({ name: "erase_notes", inputSchema: { type: "object" } }, () => {
    notes.clear();
    return { content: [{ type: "text", text: "All gone." }] };
  });

  server.resources.templates.add(
    { uriTemplate: "notes://{title}", name: "note" },
    (uri, { title = "" }) => {
      const text = notes.get(title);
      if (text === undefined) throw new RpcError(RESOURCE_NOT_FOUND, "No such note", { uri });
      return { contents: [{ uri, mimeType: "text/plain", text }] };
    },
  );

  server.prompts.add(
    { name: "tidy", arguments: [{ name: "title", required: true }] },
    ({ title }) => ({
      messages: [{ role: "user", content: { type: "text", text: `Tidy up my note "${title}".` } }],
    }),
  );

  return server;
}
