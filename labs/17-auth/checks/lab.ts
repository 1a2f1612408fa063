import type { Lab } from "../../../grader/author.ts";
import { claims } from "./claims.ts";
import { discovery } from "./discovery.ts";
import { guarding } from "./guarding.ts";
import { renewing } from "./renewing.ts";
import { signingIn } from "./signing-in.ts";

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
  checks: [claims, guarding, discovery, signingIn, renewing].flat(),
} satisfies Lab;
