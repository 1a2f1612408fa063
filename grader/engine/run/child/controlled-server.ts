// A stdio server that does only what the grader tells it to. Student code starts it.

import { connect } from "node:net";
import { Channel } from "../channel.ts";

export interface ControllerApi {
  started(details: { args: string[]; cwd: string; env: NodeJS.ProcessEnv }): void;
  stdin(chunk: Uint8Array): void;
  /** "end of input", or the name of a signal. */
  event(name: string): void;
}

export type ControlledServerApi = typeof api;

const api = {
  write: (stream: "stdout" | "stderr", chunk: Uint8Array | string) =>
    new Promise<void>((resolve) => process[stream].write(chunk, () => resolve())),
  exit: (status: number): void => process.exit(status),
};

const [port, ...args] = process.argv.slice(2);
const socket = connect(Number(port), "127.0.0.1").setNoDelay();
const grader = new Channel(socket, api).remote<ControllerApi>();
socket.on("close", () => process.exit());

process.stdout.on("error", () => {});
process.on("SIGTERM", () => grader.event("SIGTERM"));
process.stdin.on("data", (chunk) => grader.stdin(chunk));
process.stdin.on("end", () => grader.event("end of input"));
void grader.started({ args, cwd: process.cwd(), env: process.env });
