import type { Lab } from "../../../grader/author.ts";
import { httpJoints, stdioJoints } from "./assembly.ts";
import { renewedSession, stdioClientJoints } from "./client-joints.ts";
import { officialClients } from "./official-clients.ts";
import { officialServers } from "./official-servers.ts";

const server = [officialClients("stdio"), stdioJoints, officialClients("HTTP"), httpJoints];
const client = [
  officialServers("stdio"),
  stdioClientJoints,
  officialServers("HTTP"),
  renewedSession,
];

export default {
  title: "Your own MCP library",
  summary:
    "Assemble it, set it against both official SDKs, and pass the official conformance suite.",
  revision: "both",
  minutes: 60,
  needs: ["tasks", "auth"],
  ownCodeOnly: true,
  programs: { server: "checks/stdio-main.ts" },
  run: { main: "capstone-main.ts", http: true },
  patience: 2,
  checks: [...server, ...client].flat(),
} satisfies Lab;
