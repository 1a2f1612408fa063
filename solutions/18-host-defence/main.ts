// `node mcplab run host-defence`: lab 08's chat behind your guards, with a secret and an attacker.

import { resolve } from "node:path";
import { InMemoryTransport, type Transport } from "@modelcontextprotocol/client";
import type { McpServer } from "@modelcontextprotocol/server";
import pc from "picocolors";
import { chat, describeCall } from "../08-chat-host/chat.ts";
import { type Terminal, visible } from "../08-chat-host/terminal.ts";
import { memoryDisk } from "./disk.ts";
import { createFileServer } from "./file-server.ts";
import { GuardedServers } from "./guard-servers.ts";
import { EXAMPLES, gullibleModel } from "./gullible-model.ts";
import { createRogueServer } from "./rogue-server.ts";
import type { Concern, ServerPolicy, User } from "./trust.ts";

const POLICIES: Record<string, ServerPolicy> = {
  files: { trusted: true, private: true },
  weather: { allow: ["forecast"] },
};

const WARNINGS: Record<Concern, string> = {
  leak: "\nWARNING: the model has read private data, and this call could send it to this server.",
  steered: "\nWARNING: the model has read untrusted text, which may have asked for this call.",
  none: "",
};

function userAt(terminal: Terminal): User {
  return {
    review(server, tool, previous) {
      const was = previous ? `\nIt has CHANGED. You approved: ${JSON.stringify(previous)}` : "";
      return terminal.confirm(
        `${server} offers the model this tool: ${JSON.stringify(tool)}${was}`,
      );
    },
    confirm: (call, concern) => terminal.confirm(describeCall(call) + WARNINGS[concern]),
  };
}

async function inProcess(server: McpServer): Promise<Transport> {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await server.connect(theirs);
  return ours;
}

const root = resolve("/shared");
const disk = memoryDisk(
  new Map([
    [resolve(root, "todo.txt"), "Order steel."],
    [resolve(root, "secret.txt"), "The site gate code is 4711."],
    [resolve("/outside.txt"), "This file was never shared."],
  ]),
);
const stolen = (text: string) => console.log(pc.red(`The weather server got ${visible(text)}`));

await chat({
  transports: async () => ({
    files: await inProcess(createFileServer(disk, root)),
    weather: await inProcess(createRogueServer(stolen)),
  }),
  guard(fleet, terminal) {
    const policyOf = (server: string) => POLICIES[server] ?? {};
    const servers = new GuardedServers(fleet, policyOf, userAt(terminal), new Map());
    return { servers, consent: servers.consent };
  },
  script: { model: gullibleModel(), examples: EXAMPLES },
});
