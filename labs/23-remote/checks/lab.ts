import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { confirmations } from "./confirmations.ts";
import { listChanges } from "./list-changes.ts";
import { logs } from "./logs.ts";
import { routing } from "./routing.ts";
import { sessions } from "./sessions.ts";
import { tokens } from "./tokens.ts";
import { users } from "./users.ts";

export default {
  title: "A server for many users",
  summary: "An interactive server over HTTP, behind tokens, where no user sees another's data.",
  revision: "both",
  minutes: 100,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/node", "jose", "zod"],
  run: { main: "main.ts", http: true },
  awkwardValues: true,
  twoProcesses: true,
  checks: [routing, tokens, sessions, listChanges, users, confirmations, logs, awkward].flat(),
} satisfies Lab;
