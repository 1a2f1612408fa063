import { constants } from "node:os";
import { resolve } from "node:path";
import { RECORDINGS } from "../learn/store.ts";
import { maskFor } from "../workbench/secrets.ts";
import { freshRecording, Recorder } from "../workbench/tap/recorder.ts";
import { relay } from "../workbench/tap/relay.ts";
import { serverName } from "../workbench/target.ts";

/** What a shell gives for a command that it cannot find. */
const NOT_STARTED = 127;

export async function tap(words: string[], { log }: { log?: string }): Promise<void> {
  const [command = "", ...args] = words;
  const path = log ? resolve(log) : freshRecording(RECORDINGS, serverName(words));
  const recorder = new Recorder(path, maskFor({ command, args }), words.join(" "));
  const { status, signal, error } = await relay({ command, args }, recorder);
  if (error) console.error(`mcplab tap: ${error}.`);
  if (!signal) process.exit(status ?? NOT_STARTED);

  // Node does not die of every signal. Then the status is the one that a shell would give.
  const number = Object.entries(constants.signals).find(([name]) => name === signal)?.[1] ?? 0;
  process.removeAllListeners(signal);
  if (signal !== "SIGUSR1") process.kill(process.pid, signal);
  process.exit(128 + number);
}
