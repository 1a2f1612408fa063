import { Channel, type Remote } from "../run/channel.ts";
import type { ControlledServerApi, ControllerApi } from "../run/child/controlled-server.ts";
import { lineSplitter } from "../run/lines.ts";
import { type Deferred, deferred } from "./deferred.ts";
import { listen } from "./sockets.ts";
import type { Tester } from "./tester.ts";
import type { Wire, WireOptions } from "./wire.ts";

type Started = Parameters<ControllerApi["started"]>[0];

/** A real process that the student's client has started, and whose part the grader plays. */
export interface ControlledServer extends Started {
  wire: Wire;
  /** "end of input", "SIGTERM" and "gone", as they happened. It ignores the first two. */
  events: string[];
  event(name: "end of input" | "SIGTERM" | "gone"): Promise<void>;
  write: Remote<ControlledServerApi>["write"];
  exit(status: number): void;
}

export interface ControlledServerCommand {
  /** What the student's code should start. More arguments may follow these. */
  command: { command: string; args: string[] };
  /** Waits for the next process that was started from the command. */
  started(): Promise<ControlledServer>;
}

export async function prepareControlledServer(
  tester: Tester,
  options?: WireOptions,
): Promise<ControlledServerCommand> {
  const arrivals = mailboxes<ControlledServer>();
  let [arrived, taken] = [0, 0];

  const port = await listen(tester, (socket) => {
    const wire = tester.wire("client", options);
    const events: string[] = [];
    const happenings = mailboxes<void>();
    const event = (name: string) => {
      tester.note(`the server process: ${name}`);
      events.push(name);
      happenings(name).put();
    };
    const api: ControllerApi = {
      stdin: lineSplitter(wire.receive).write,
      event,
      started: (details) =>
        arrivals(arrived++).put({
          ...details,
          wire,
          events,
          event: (name) =>
            tester.until(happenings(name).value, `the server process to see ${name}`),
          write: remote.write,
          exit: (status) => void remote.exit(status),
        }),
    };
    const remote = new Channel(socket, api).remote<ControlledServerApi>();
    wire.connect((text) => remote.write("stdout", `${text}\n`));
    socket.on("end", () => event("gone"));
  });

  return {
    command: { command: process.execPath, args: [tester.sandbox.controlledServer, String(port)] },
    started: () => tester.until(arrivals(taken++).value, "your code to start the server"),
  };
}

/** One promise per key, for when either the value or the wait for it may come first. */
function mailboxes<T>(): (key: string | number) => Deferred<T> {
  const boxes = new Map<string | number, Deferred<T>>();
  return (key) => {
    const box = boxes.get(key) ?? deferred<T>();
    boxes.set(key, box);
    return box;
  };
}
