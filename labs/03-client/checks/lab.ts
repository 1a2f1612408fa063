import type { Lab } from "../../../grader/author.ts";
import { cache, changes } from "./cache.ts";
import { calls } from "./calls.ts";
import { handshake } from "./handshake.ts";
import { closing, requests, serverRequests } from "./requests.ts";
import { transport } from "./transport.ts";

export default {
  title: "A client",
  summary: "An in-memory transport, replies paired by id, the handshake, and a tool cache.",
  revision: "2025-11-25",
  minutes: 75,
  needs: ["server"],
  run: { main: "demo.ts" },
  checks: [transport, requests, handshake, calls, cache, serverRequests, closing, changes].flat(),
} satisfies Lab;
