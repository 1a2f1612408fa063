// Stands between a host and its server, and changes nothing that passes.

import type { Readable, Writable } from "node:stream";
import type { Exit, Launch } from "../../engine/run/child/relay.ts";
import { spawnPiped } from "../connect/spawn.ts";
import { within } from "../connect/waiting.ts";
import type { Source } from "./format.ts";
import type { Recorder } from "./recorder.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;
/** For the last output of a process whose children hold its pipes open. */
const DRAIN_MS = 200;

/** Resolves when the server has ended and all of its output has been passed on. */
export async function relay(launch: Launch, recorder: Recorder): Promise<Exit> {
  const { child, closed } = await spawnPiped(launch, { env: { ...process.env, ...launch.env } });
  if (child.pid === undefined) {
    const error = await closed;
    recorder.add("note", `The server could not be started: ${error}.`);
    return { status: null, signal: null, error };
  }
  const forward = (signal: NodeJS.Signals) => {
    recorder.add("note", `The host sends ${signal}.`);
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, () => forward(signal));

  function pass(from: Source, source: Readable, sink: Writable) {
    const lines = recorder.linesFrom(from);
    source
      .on("data", lines.write)
      .on("end", lines.end)
      .on("error", () => {});
    source.pipe(sink);
    // The writer learns that its reader has gone, as it would with nothing between them.
    sink.removeAllListeners("error").on("error", () => source.destroy());
    return lines;
  }
  pass("client", process.stdin, child.stdin);
  process.stdin.on("end", () => recorder.add("note", "The host closes stdin."));
  const outputs = [
    pass("server", child.stdout, process.stdout),
    pass("stderr", child.stderr, process.stderr),
  ];

  const exit = await new Promise<Exit>((resolve) => {
    child.on("exit", (status, signal) => resolve({ status, signal }));
  });
  const isDrained = closed.then(() => true);
  // A host that reads slowly still gets everything.
  const isHeldUp = () => [child.stdout, child.stderr].some((it) => !it.destroyed && it.isPaused());
  while (!(await within(DRAIN_MS, isDrained)) && isHeldUp());
  for (const lines of outputs) lines.end();
  const how = exit.signal ? `is ended by ${exit.signal}` : `exits with status ${exit.status}`;
  recorder.add("note", `The server ${how}.`);
  await Promise.all(
    [process.stdout, process.stderr].map((it) => new Promise((sent) => it.write("", sent))),
  );
  return exit;
}
