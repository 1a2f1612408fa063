// Given: the application that the official conformance suite expects, with the names that it calls.

import { Server } from "../02-server/server.ts";
import type { Application } from "./application.ts";
import { addContentTools, addPrompts, addResources } from "./fixture-content.ts";
import { addLongCalls, addTasks } from "./fixture-long-calls.ts";
import { addQuestions } from "./fixture-questions.ts";

const WORDS = ["paper", "parser", "party", "test", "text"];

export function fixtureApplication(): Application {
  const server = new Server({
    info: { name: "mcplab-capstone", version: "1.0.0" },
    capabilities: {
      tools: { listChanged: true },
      resources: { listChanged: true },
      prompts: { listChanged: true },
      logging: {},
    },
    instructions: "Test fixtures. No tool here touches anything real.",
  });
  for (const add of [
    addContentTools,
    addResources,
    addPrompts,
    addLongCalls,
    addQuestions,
    addTasks,
  ]) {
    add(server);
  }
  return {
    server,
    suggest({ ref, argument }) {
      const known =
        ref.type === "ref/prompt"
          ? server.prompts.get(ref.name)
          : server.resources.templates.get(ref.uri);
      return known && WORDS.filter((word) => word.startsWith(argument.value));
    },
    hints: { "resources/templates/list": { ttlMs: 60_000, cacheScope: "public" } },
  };
}
