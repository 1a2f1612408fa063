// Given: your host in a terminal.

import type { Transport } from "@modelcontextprotocol/client";
import pc from "picocolors";
import { chooseModel, type Script } from "./choose-model.ts";
import { Fleet } from "./host-fleet.ts";
import { completeLine } from "./host-input.ts";
import { ChatHost } from "./host-loop.ts";
import { recovering } from "./recovery.ts";
import { type Consent, type ProposedCall, reasonOf, type Servers } from "./servers.ts";
import { Terminal } from "./terminal.ts";

export interface ChatSetup {
  transports(): Promise<Record<string, Transport>>;
  /** What the host may see of the fleet, and how it decides on a call. */
  guard(fleet: Servers, terminal: Terminal): { servers: Servers; consent: Consent };
  script: Script;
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
  const speaker = await chooseModel(terminal, setup.script);
  const model = recovering(speaker.model, (note) => terminal.say(note, pc.yellow));
  const host = new ChatHost(servers, model, consent);
  terminal.complete = (line) => completeLine(servers, line);
  terminal.say("@ attaches a resource, / runs a prompt, Tab completes, Ctrl-D leaves.\n", pc.dim);

  for (;;) {
    const line = (await terminal.nextLine())?.trim();
    if (line === undefined) return;
    if (line === "") continue;
    try {
      const { text, capped } = await host.send(line);
      terminal.say(`${speaker.name}> ${text}\n`, pc.cyan);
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
