// Given: which model answers in the chat. The environment decides.

import pc from "picocolors";
import type { Model } from "./model.ts";
import { endpoint, listModels, openAiCompatible } from "./openai-compatible.ts";
import type { Terminal } from "./terminal.ts";

export interface Speaker {
  name: string;
  model: Model;
}

/** Used when there is no real model. */
export interface Script {
  model: Model;
  examples: string;
}

export async function chooseModel(terminal: Terminal, script: Script): Promise<Speaker> {
  const { CHAT_API_URL, ANTHROPIC_API_KEY } = process.env;
  if (CHAT_API_URL) return compatibleModel(terminal, CHAT_API_URL);
  if (ANTHROPIC_API_KEY) return claudeModel(terminal, ANTHROPIC_API_KEY);
  terminal.say("Model: a script, not an AI.", pc.bold);
  terminal.say("For a real one, set CHAT_API_URL (such as Ollama's) or ANTHROPIC_API_KEY.");
  terminal.say(`The script understands lines like these:\n${script.examples}`);
  return { name: "script", model: script.model };
}

async function compatibleModel(terminal: Terminal, url: string): Promise<Speaker> {
  const { CHAT_MODEL, CHAT_API_KEY: apiKey } = process.env;
  const api = { url, apiKey };
  const { origin } = endpoint(api, "");
  const [model, ...others] = CHAT_MODEL ? [CHAT_MODEL] : await listModels(api);
  if (!model) throw new Error(`${origin} has no model. Load one that can call tools.`);
  if (others.length > 0)
    throw new Error(`Set CHAT_MODEL to one of: ${[model, ...others].join(", ")}`);
  terminal.say(`Model: ${model}. What you type, attach and allow is sent to ${origin}.`, pc.bold);
  return { name: "model", model: openAiCompatible(api, model) };
}

async function claudeModel(terminal: Terminal, apiKey: string): Promise<Speaker> {
  const { ANTHROPIC_MODEL, ANTHROPIC_BASE_URL: baseURL } = process.env;
  // The API's package is large, so a workspace gets it only when it will be used.
  const { claude, DEFAULT_MODEL } = await import("./claude.ts").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    terminal.say("To chat with Claude, first run: npm install --no-save @anthropic-ai/sdk@1");
    return process.exit(2);
  });
  const model = ANTHROPIC_MODEL || DEFAULT_MODEL;
  terminal.say(`Model: ${model}. What you type, attach and allow is sent to its API.`, pc.bold);
  return { name: "claude", model: claude({ apiKey, model, baseURL }) };
}
