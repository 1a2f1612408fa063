// Given: a substitute for a model, so that the chat works offline. It only matches patterns.

import { randomUUID } from "node:crypto";
import { type Model, type ModelTool, type Reply, text, textOf } from "./model.ts";

export const EXAMPLES = `  read plan.md
  replace "June" with "July" in plan.md
  what is in @plan.md
  /format plan.md
  tools
  call TOOL {"argument": "value"}`;

export const scriptedModel: Model = async (messages, tools) => {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const question = messages[asked];
  const parts = question?.role === "user" ? question.parts : [];
  const line = textOf(parts.slice(-1));
  const outcomes = messages.slice(asked).flatMap((m) => (m.role === "tool" ? m.outcomes : []));
  const last = outcomes.at(-1);

  const [, toFormat] = /"(.+?)".*edit_document/s.exec(line) ?? [];
  if (toFormat && !last) return use(tools, "read_doc_contents", { doc_id: toFormat });
  if (toFormat && last && !last.isError && outcomes.length === 1) {
    const old_str = textOf(last.parts);
    const new_str = `# ${toFormat}\n\n- ${old_str.split(/(?<=\.) /).join("\n- ")}`;
    return use(tools, "edit_document", { doc_id: toFormat, old_str, new_str });
  }
  if (last) return say(`${last.isError ? "That failed: " : ""}${textOf(last.parts)}`);
  if (parts.length > 1) return say(`You attached:\n${textOf(parts.slice(0, -1))}`);

  const [, doc_id] = /^read (.+)/.exec(line) ?? [];
  if (doc_id) return use(tools, "read_doc_contents", { doc_id });
  const [, old_str, new_str, toEdit] = /^replace "(.+)" with "(.*)" in (.+)/.exec(line) ?? [];
  if (toEdit) return use(tools, "edit_document", { doc_id: toEdit, old_str, new_str });
  const [, name, json = "{}"] = /^call (\S+)\s*(\{.*)?$/.exec(line) ?? [];
  if (name) return use(tools, name, JSON.parse(json));
  if (line === "tools") return say(tools.map((tool) => tool.name).join("\n") || "I have none.");
  return say(`I am a script, and understand only lines like these:\n${EXAMPLES}`);
};

export function use(tools: ModelTool[], wanted: string, args: Record<string, unknown>): Reply {
  const tool = tools.find(({ name }) => name === wanted || name.endsWith(`__${wanted}`));
  if (!tool) return say(`I was offered no tool named ${wanted}.`);
  return { role: "assistant", parts: [], calls: [{ id: randomUUID(), name: tool.name, args }] };
}

function say(words: string): Reply {
  return { role: "assistant", parts: [text(words)], calls: [] };
}
