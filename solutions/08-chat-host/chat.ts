// Given: your host in a terminal.

import pc from "picocolors";
import { completeLine } from "./host-input.ts";
import { ChatHost } from "./host-loop.ts";
import type { Model } from "./model.ts";
import { SCRIPT, scriptedModel } from "./scripted-model.ts";
import { type Consent, type ProposedCall, reasonOf, type Servers } from "./servers.ts";
import type { Terminal } from "./terminal.ts";

export async function chat(terminal: Terminal, servers: Servers, consent: Consent): Promise<void> {
  const { speaker, model } = await chooseModel(terminal);
  const host = new ChatHost(servers, model, consent);
  terminal.complete = (line) => completeLine(servers, line);
  terminal.say("@ attaches a resource, / runs a prompt, Tab completes, Ctrl-D leaves.\n", pc.dim);

  for (;;) {
    const line = (await terminal.nextLine())?.trim();
    if (line === undefined) return;
    if (line === "") continue;
    try {
      const { text, capped } = await host.send(line);
      terminal.say(`${speaker}> ${text}\n`, pc.cyan);
      if (capped) terminal.say("Stopped at the cap on rounds. Send a line to go on.\n", pc.yellow);
    } catch (error) {
      terminal.say(`${reasonOf(error)}\n`, pc.red);
    }
  }
}

/** Consent means little unless the user sees the arguments, all of them. */
export function describeCall({ server, tool, args }: ProposedCall): string {
  return `The model wants to run ${tool.name} on ${server} with ${JSON.stringify(args, null, 2)}`;
}

async function chooseModel(terminal: Terminal): Promise<{ speaker: string; model: Model }> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_MODEL, ANTHROPIC_BASE_URL: baseURL } = process.env;
  if (!apiKey) {
    terminal.say("Model: a script, not an AI. Set ANTHROPIC_API_KEY to chat with Claude.", pc.bold);
    terminal.say(`It understands lines like these:\n${SCRIPT}`);
    return { speaker: "script", model: scriptedModel };
  }
  // The API's package is large, so it is loaded only when it will be used.
  const { claude, DEFAULT_MODEL } = await import("./claude.ts");
  const model = ANTHROPIC_MODEL || DEFAULT_MODEL;
  terminal.say(`Model: ${model}. What you type, attach and allow is sent to its API.`, pc.bold);
  return { speaker: "claude", model: claude({ apiKey, model, baseURL }) };
}
