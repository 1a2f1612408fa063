import { Channel, type Remote } from "../run/channel.ts";
import type { PuppetApi, PuppeteerApi } from "../run/child/puppet.ts";
import { lineSplitter } from "../run/lines.ts";
import { type Deferred, deferred } from "./deferred.ts";
import { listen } from "./sockets.ts";
import type { Tester } from "./tester.ts";
import type { Wire, WireOptions } from "./wire.ts";

type Started = Parameters<PuppeteerApi["started"]>[0];

/** A real process that the student's client has started, and whose part the grader plays. */
export interface Puppet extends Started {
  wire: Wire;
  /** "end of input", "SIGTERM" and "gone", as they happened. It ignores the first two. */
  events: string[];
  event(name: "end of input" | "SIGTERM" | "gone"): Promise<void>;
  write: Remote<PuppetApi>["write"];
  exit(status: number): void;
}

export interface PuppetShow {
  /** What the student's code should start. More arguments may follow these. */
  command: { command: string; args: string[] };
  /** Waits for the next process that was started from the command. */
  started(): Promise<Puppet>;
}

export async function preparePuppet(tester: Tester, options?: WireOptions): Promise<PuppetShow> {
  const arrivals = mailboxes<Puppet>();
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
    const api: PuppeteerApi = {
      stdin: lineSplitter(wire.receive).write,
      event,
      started: (details) =>
        arrivals(arrived++).put({
          ...details,
          wire,
          events,
          event: (name) =>
            tester.until(happenings(name).value, `the server process to see ${name}`),
          write: strings.write,
          exit: (status) => void strings.exit(status),
        }),
    };
    const strings = new Channel(socket, api).remote<PuppetApi>();
    wire.connect((text) => strings.write("stdout", `${text}\n`));
    socket.on("end", () => event("gone"));
  });

  return {
    command: { command: process.execPath, args: [tester.sandbox.puppet, String(port)] },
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
