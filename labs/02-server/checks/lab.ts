import type { Lab } from "../../../grader/author.ts";
import { otherChanges, toolChanges } from "./changes.ts";
import { gate } from "./gate.ts";
import { handshake, ordering } from "./lifecycle.ts";
import { classic, spec } from "./policies.ts";
import { prompts } from "./prompts.ts";
import { resources } from "./resources.ts";
import { tools } from "./tools.ts";

const partA = [handshake, tools, ordering, gate, classic, toolChanges];
const partB = [spec, resources, prompts, otherChanges];

export default {
  title: "A server",
  summary: "The handshake, tools behind a permission gate, resources, prompts and list_changed.",
  revision: "2025-11-25",
  minutes: 100,
  needs: ["json-rpc"],
  packages: ["@cfworker/json-schema", "uri-template-matcher"],
  run: { main: "demo.ts" },
  checks: [...partA, ...partB].flat(),
} satisfies Lab;
