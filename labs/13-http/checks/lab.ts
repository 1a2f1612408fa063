import type { Lab } from "../../../grader/author.ts";
import { awkwardForClient } from "./awkward-client.ts";
import { awkwardForServer } from "./awkward-server.ts";
import { clientSessions } from "./client-sessions.ts";
import { lifetime } from "./lifetime.ts";
import { officialClient, officialServer } from "./official.ts";
import { opening } from "./opening.ts";
import { posting } from "./posting.ts";
import { renewing } from "./renewing.ts";
import { replies } from "./replies.ts";
import { bodies, senders } from "./requests.ts";
import { sessions } from "./sessions.ts";
import { streams } from "./streams.ts";

const server = [senders, bodies, replies, opening, sessions, streams, lifetime, officialClient];
const client = [posting, clientSessions, renewing, officialServer];

export default {
  title: "Streamable HTTP",
  summary: "Both ends of the HTTP transport: sessions, event streams, and keeping web pages out.",
  revision: "2025-11-25",
  minutes: 120,
  needs: ["stdio"],
  packages: ["eventsource-parser"],
  // Two checks load the official SDK.
  longChecks: true,
  run: { main: "demo.ts", http: true },
  awkwardValues: true,
  checks: [...server, ...client, awkwardForServer, awkwardForClient].flat(),
} satisfies Lab;
