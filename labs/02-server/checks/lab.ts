import type { Lab } from "../../../grader/author.ts";
import { awkwardCalls } from "./awkward-calls.ts";
import { awkwardSessions } from "./awkward-sessions.ts";
import { otherChanges, toolChanges } from "./changes.ts";
import { gate } from "./gate.ts";
import { handshake } from "./handshake.ts";
import { classic, spec } from "./policies.ts";
import { prompts } from "./prompts.ts";
import { requests } from "./requests.ts";
import { resources } from "./resources.ts";
import { serving } from "./serving.ts";
import { tools } from "./tools.ts";

const partA = [requests, handshake, tools, serving, gate, classic, toolChanges];
const partB = [spec, resources, prompts, otherChanges];

export default {
  title: "A server",
  summary: "The handshake, tools behind a permission gate, resources, prompts and list_changed.",
  revision: "2025-11-25",
  minutes: 100,
  needs: ["json-rpc"],
  packages: ["@cfworker/json-schema", "uri-template-matcher"],
  run: { main: "demo.ts", server: "notebook", serverMain: "serve-notebook.ts" },
  awkwardValues: true,
  checks: [...partA, ...partB, awkwardSessions, awkwardCalls].flat(),
} satisfies Lab;
