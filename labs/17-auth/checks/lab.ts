import type { Lab } from "../../../grader/author.ts";
import { answers } from "./answers.ts";
import { awkwardForClient } from "./awkward-client.ts";
import { awkwardForServer } from "./awkward-server.ts";
import { bearing } from "./bearing.ts";
import { behindTheGuard } from "./behind-the-guard.ts";
import { claims } from "./claims.ts";
import { discovery } from "./discovery.ts";
import { guarding } from "./guarding.ts";
import { renewing } from "./renewing.ts";
import { signingIn } from "./signing-in.ts";

const server = [claims, guarding, behindTheGuard];
const client = [discovery, signingIn, bearing, answers, renewing];

export default {
  title: "Authorization",
  summary: "A server that checks tokens and scopes, and a client that gets them safely.",
  revision: "both",
  minutes: 120,
  needs: ["http"],
  packages: ["jose", "valibot"],
  run: { main: "demo.ts", http: true },
  // This lab's code writes HTTP headers and forms, and no JSON-RPC message.
  waive: "all",
  awkwardValues: true,
  checks: [...server, ...client, awkwardForServer, awkwardForClient].flat(),
} satisfies Lab;
