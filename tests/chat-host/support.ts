import { ChatHost } from "../../solutions/08-chat-host/host-loop.ts";

export const words = (text) => ({ type: "text", text });
export const PICTURE = { type: "image", mimeType: "image/png", data: "AAAA" };

/** The reference host, with one server "s" that has what `server` holds at the time. */
export function hostOn(model, server = {}) {
  const owned = (items = []) => items.map((item) => ({ server: "s", item }));
  const calls = [];
  const servers = {
    tools: async () => owned(server.tools ?? [{ name: "look", inputSchema: { type: "object" } }]),
    prompts: async () => owned([{ name: "go" }]),
    resources: async () => [],
    templates: async () => [],
    client: () => ({
      async callTool(_, args) {
        calls.push(args);
        return server.result ?? { content: [words("Seen.")] };
      },
      getPrompt: async () => server.prompt,
    }),
  };
  const host = new ChatHost(servers, model, async () => true);
  return { calls, send: async (line) => (await host.send(line)).text };
}
