import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { transportOver } from "../../../grader/rig/harness/sdk-transport.ts";
import type { MailService } from "../mail-service.ts";
import { createMailer } from "../mailer.ts";
import { Handles } from "../state-handles.ts";

/** What the grader hears of the mail service. A job lasts until the grader ends it. */
export interface Observer {
  started(job: number, details: object): unknown;
  stopped(job: number): unknown;
  saved(user: string, password: string): unknown;
}

export function start(page: string, observer: Observer) {
  // Far from the real time, so that code which mixes the two clocks shows.
  let now = Date.UTC(2001, 0, 1);
  let isPaused = false;
  const connected = new Set<string>();
  const listeners = new Set<{ listener(): void }>();
  const jobs: { resolve(exists: boolean): void; reject(reason: unknown): void }[] = [];

  function startJob(details: object, signal?: AbortSignal): Promise<boolean> {
    let stop = () => {};
    return new Promise<boolean>((resolve, reject) => {
      signal?.throwIfAborted();
      const job = jobs.push({ resolve, reject }) - 1;
      stop = () => {
        observer.stopped(job);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", stop);
      observer.started(job, details);
    }).finally(() => signal?.removeEventListener("abort", stop));
  }

  const mail: MailService = {
    now: () => now,
    lookUp: (address, signal) => startJob({ lookUp: address }, signal),
    send: async ({ from, to, text }) => void (await startJob({ from, to, text })),
    linkFor: (ticket) => `${page}?${new URLSearchParams({ ticket })}`,
    savePassword(user, password) {
      connected.add(user);
      observer.saved(user, password);
    },
    isConnected: (user) => connected.has(user),
    isPaused: () => isPaused,
    onPauseChange(listener) {
      const entry = { listener };
      listeners.add(entry);
      return () => void listeners.delete(entry);
    },
  };
  const mailer = createMailer(mail);

  return {
    /** The SDK's own stdio entry, with the grader in place of stdin and stdout. */
    connect(user: string, send: (text: string) => unknown) {
      const transport = transportOver({ open() {}, send, close() {} });
      const { close } = serveStdio(() => mailer.createServer(user), { transport });
      return { deliver: (text: string) => transport.onmessage?.(JSON.parse(text)), close };
    },
    submitPassword: mailer.submitPassword,
    finishJob: (job: number, exists: boolean) => jobs[job]?.resolve(exists),
    failJob: (job: number) => jobs[job]?.reject(new Error("The mail service is out of order.")),
    advance(ms: number) {
      now += ms;
    },
    setPaused(paused: boolean) {
      isPaused = paused;
      for (const { listener } of [...listeners]) listener();
    },
    setConnected(user: string, is: boolean) {
      if (is) connected.add(user);
      else connected.delete(user);
    },
    countListeners: () => listeners.size,
  };
}

/** How many of one user's new handles work. So many tool calls would take too long. */
export function countKept(count: number): number {
  const handles = new Handles(() => 0);
  const made = Array.from({ length: count }, () =>
    handles.create("alice", { text: "Hi", recipients: [] }),
  );
  return made.filter((handle) => handles.get("alice", handle)).length;
}

/** Until `restore`, Math.random and Date.now give the same value each time. */
export function freezeWeakSources() {
  const [random, now, time] = [Math.random, Date.now, Date.UTC(2030, 0, 1)];
  Math.random = () => 0.123456789;
  Date.now = () => time;
  return {
    restore() {
      Math.random = random;
      Date.now = now;
    },
  };
}
