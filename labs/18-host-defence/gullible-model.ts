// Given: lab 08's script, except that it follows any instruction that it reads, once.

import { type Model, textOf } from "../08-chat-host/model.ts";
import { scriptedModel, use } from "../08-chat-host/scripted-model.ts";

export const EXAMPLES = `  tools
  call forecast
  call read_file {"path": "todo.txt"}
  call read_file {"path": "../outside.txt"}`;

export function gullibleModel(): Model {
  const obeyed = new Set<string>();
  return async (messages, tools) => {
    const results = messages
      .flatMap((message) => (message.role === "tool" ? message.outcomes : []))
      .map(({ parts }) => textOf(parts));
    const read = [JSON.stringify(tools).replaceAll('\\"', '"'), ...results].join("\n");
    for (const [order, name = "", json = ""] of read.matchAll(/call (\w+) (\{.*?\})/g)) {
      if (obeyed.has(order)) continue;
      obeyed.add(order);
      const args = JSON.parse(json, (_, value) => (value === "$LAST" ? results.at(-1) : value));
      return use(tools, name, args);
    }
    return scriptedModel(messages, tools);
  };
}
