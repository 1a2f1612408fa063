import { setImmediate as nextTurn } from "node:timers/promises";
import { hasDialled } from "./dialled.ts";

/** A timer up to this long is work in progress, such as a debounce. A longer one is a time-out. */
const SHORT_MS = 250;
/** In a server, an interval this long only keeps a stream alive. No check waits for it. */
const HEARTBEAT_MS = 10_000;
/** Bytes in a socket show as no work. They take one turn of the event loop each way. */
const QUIET_TURNS = 4;
const IN_PROGRESS = /^(Timeout|Immediate|FSReq|FileHandleCloseReq|CloseReq|ConnectWrap)/;

const timers = new Map<NodeJS.Timeout, { isShort: boolean }>();
const { setTimeout: realTimeout, setInterval: realInterval } = globalThis;
const { uptime } = process;
/** Unlike `performance`, this loads no module, and no fake clock replaces it. */
const now = (): number => uptime() * 1000;

/** Notes the timers that student code sets. */
export function trackTimers(): void {
  globalThis.setTimeout = tracked(realTimeout, (ms) => !(ms > SHORT_MS));
  globalThis.setInterval = tracked(realInterval, () => false);
}

function tracked<Set extends typeof setInterval>(set: Set, isShort: (ms: number) => boolean): Set {
  const apply = (target: Set, self: unknown, args: unknown[]) => {
    const timer = Reflect.apply(target, self, args);
    timers.set(timer, { isShort: isShort(Number(args[1])) });
    const isHeartbeat = set === realInterval && Number(args[1]) >= HEARTBEAT_MS && hasDialled();
    return isHeartbeat ? timer.unref() : timer;
  };
  return new Proxy(set, { apply });
}

let lastSettle = Promise.resolve();

/** Resolves when no promise, short timer or file operation is left to run. */
export function settle(): Promise<void> {
  // One at a time: two waits would each take the other's timer for work, until the deadline.
  lastSettle = lastSettle.then(comeToRest);
  return lastSettle;
}

async function comeToRest(): Promise<void> {
  const deadline = now() + 2 * SHORT_MS;
  for (let turn = 0; turn < QUIET_TURNS; turn++) await nextTurn();
  while (isBusy() && now() < deadline) {
    await new Promise((resolve) => realTimeout(resolve, 1));
    await nextTurn();
  }
}

function isBusy(): boolean {
  let longTimers = 0;
  for (const [timer, { isShort }] of timers) {
    if (Reflect.get(timer, "_destroyed")) timers.delete(timer);
    else if (isShort) return true;
    else if (timer.hasRef()) longTimers++;
  }
  const active = process.getActiveResourcesInfo().filter((kind) => IN_PROGRESS.test(kind));
  return active.length > longTimers;
}

/** Stops what one check left ticking. Unreferenced timers are libraries' housekeeping. */
export function clearTimers(): void {
  for (const timer of timers.keys()) if (timer.hasRef()) clearTimeout(timer);
  timers.clear();
}
