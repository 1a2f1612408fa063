import type { Lab } from "../../../grader/author.ts";
import { clientOnStdio } from "./client-assembly.ts";
import { clientOverHttp } from "./client-over-http.ts";
import { offering } from "./offering.ts";
import { officialClients } from "./official-clients.ts";
import { officialServers } from "./official-servers.ts";
import { serverOnStdio } from "./server-assembly.ts";
import { serverOverHttp } from "./server-over-http.ts";

const server = [officialClients("stdio"), serverOnStdio, officialClients("HTTP"), serverOverHttp];
const client = [
  officialServers("stdio"),
  clientOnStdio,
  offering,
  officialServers("HTTP"),
  clientOverHttp,
];

export default {
  title: "Your own MCP library",
  summary: "Assemble it, test it with both official SDKs, and pass the official conformance suite.",
  revision: "both",
  minutes: 60,
  needs: ["tasks", "auth"],
  ownCodeOnly: true,
  programs: { server: "checks/stdio-main.ts" },
  run: { main: "capstone-main.ts", http: true, server: "capstone" },
  longChecks: true,
  checks: [...server, ...client].flat(),
} satisfies Lab;
