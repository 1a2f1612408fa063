import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { awkwardCache } from "./awkward-cache.ts";
import { cache, changes } from "./cache.ts";
import { calls } from "./calls.ts";
import { handshake } from "./handshake.ts";
import { closing, serverRequests } from "./incoming.ts";
import { requests } from "./requests.ts";
import { transport } from "./transport.ts";

const ordinary = [transport, requests, handshake, calls, cache, serverRequests, closing, changes];

export default {
  title: "A client",
  summary: "An in-memory transport, replies paired by id, the handshake, and a tool cache.",
  revision: "2025-11-25",
  minutes: 75,
  needs: ["server"],
  run: { main: "demo.ts" },
  awkwardValues: true,
  checks: [...ordinary, awkward, awkwardCache].flat(),
} satisfies Lab;
