import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

/** The server that the lessons talk to: one of each primitive, and a tool that asks first. */
export function notesServer(): McpServer {
  const notes = new Map([["trip", "The train leaves at 9:40."]]);
  const server = new McpServer({ name: "notes", version: "1.0.0" });

  server.registerTool(
    "read_note",
    { description: "Read one note", inputSchema: z.object({ name: z.string() }) },
    ({ name }) => {
      const text = notes.get(name);
      if (!text) throw new Error(`No note "${name}". Try: ${[...notes.keys()]}`);
      return { content: [{ type: "text", text }] };
    },
  );

  server.registerResource("index", "notes://index", { mimeType: "text/plain" }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: "text/plain", text: [...notes.keys()].join("\n") }],
  }));

  server.registerPrompt(
    "checklist",
    { title: "Make a checklist", argsSchema: z.object({ name: z.string() }) },
    ({ name }) => {
      const text = `Fetch "${name}" with read_note. List each task in it, earliest first.`;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );

  return server;
}

/** The same server with a tool that needs the user's word before it acts. */
export function askingServer(): McpServer {
  const server = notesServer();
  server.registerTool("empty_bin", { description: "Destroy deleted notes" }, ({ mcpReq }) => {
    const answer = mcpReq.inputResponses?.sure;
    if (!answer) {
      const requestedSchema = { type: "object", properties: {} } as const;
      const sure = inputRequired.elicit({ message: "Empty the bin?", requestedSchema });
      return inputRequired({ inputRequests: { sure } });
    }
    const { action } = z.object({ action: z.string() }).parse(answer);
    return { content: [{ type: "text", text: action === "accept" ? "Emptied." : "Kept." }] };
  });
  return server;
}
