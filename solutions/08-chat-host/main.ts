// `node mcplab run chat-host`: a chat with lab 06's server, or with those in `--config FILE`.

import { parseArgs } from "node:util";
import { docServer } from "../07-doc-client/launch.ts";
import { chat, describeCall } from "./chat.ts";
import { readServers } from "./config.ts";
import { EXAMPLES, scriptedModel } from "./scripted-model.ts";

await chat({
  async transports() {
    const { config } = parseArgs({ options: { config: { type: "string" } } }).values;
    return config === undefined ? { docs: docServer() } : readServers(config);
  },
  guard: (servers, terminal) => ({
    servers,
    consent: (call) => terminal.confirm(describeCall(call)),
  }),
  script: { model: scriptedModel, examples: EXAMPLES },
});
