// Given: your host in a terminal.

import type { Transport } from "@modelcontextprotocol/client";
import pc from "picocolors";
import { Fleet } from "./host-fleet.ts";
import { completeLine } from "./host-input.ts";
import { ChatHost } from "./host-loop.ts";
import type { Model } from "./model.ts";
import { type Consent, type ProposedCall, reasonOf, type Servers } from "./servers.ts";
import { Terminal } from "./terminal.ts";

export interface ChatSetup {
  transports(): Promise<Record<string, Transport>>;
  /** What the host may see of the fleet, and how it decides on a call. */
  guard(fleet: Servers, terminal: Terminal): { servers: Servers; consent: Consent };
  /** Stands in when there is no API key. */
  script: { model: Model; examples: string };
}

export async function chat(setup: ChatSetup): Promise<void> {
  const terminal = new Terminal();
  // Completion asks for lists at each key press, and a dead server fails every time.
  const lastReasons = new Map<string, string>();
  const fleet = new Fleet((server, reason) => {
    if (lastReasons.get(server) !== reason) terminal.say(`${server} failed: ${reason}`, pc.red);
    lastReasons.set(server, reason);
  });
  try {
    const transports = await setup.transports();
    terminal.say(`Servers: ${Object.keys(transports).join(", ")}`, pc.bold);
    await fleet.connect(transports);
    try {
      await converse(terminal, fleet, setup);
    } finally {
      await fleet.close();
    }
  } catch (error) {
    terminal.say(reasonOf(error), pc.red);
    process.exitCode = 1;
  } finally {
    terminal.close();
  }
}

async function converse(terminal: Terminal, fleet: Servers, setup: ChatSetup): Promise<void> {
  const { servers, consent } = setup.guard(fleet, terminal);
  const { speaker, model } = await chooseModel(terminal, setup.script);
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

async function chooseModel(
  terminal: Terminal,
  script: ChatSetup["script"],
): Promise<{ speaker: string; model: Model }> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_MODEL, ANTHROPIC_BASE_URL: baseURL } = process.env;
  if (!apiKey) {
    terminal.say("Model: a script, not an AI. Set ANTHROPIC_API_KEY to chat with Claude.", pc.bold);
    terminal.say(`It understands lines like these:\n${script.examples}`);
    return { speaker: "script", model: script.model };
  }
  // The API's package is large, so a workspace gets it only when it will be used.
  const { claude, DEFAULT_MODEL } = await import("./claude.ts").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    terminal.say("To chat with Claude, first run: npm install --no-save @anthropic-ai/sdk@1");
    return process.exit(2);
  });
  const model = ANTHROPIC_MODEL || DEFAULT_MODEL;
  terminal.say(`Model: ${model}. What you type, attach and allow is sent to its API.`, pc.bold);
  return { speaker: "claude", model: claude({ apiKey, model, baseURL }) };
}
