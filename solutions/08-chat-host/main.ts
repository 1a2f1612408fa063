// `npx mcplab run chat-host`: a chat with lab 06's server, or with those in the file MCP_SERVERS.

import { docServer } from "../07-doc-client/launch.ts";
import { chat, describeCall } from "./chat.ts";
import { readServers } from "./config.ts";
import { EXAMPLES, scriptedModel } from "./scripted-model.ts";

const file = process.env.MCP_SERVERS;

await chat({
  transports: async () => (file ? readServers(file) : { docs: docServer() }),
  guard: (servers, terminal) => ({
    servers,
    consent: (call) => terminal.confirm(describeCall(call)),
  }),
  script: { model: scriptedModel, examples: EXAMPLES },
});
