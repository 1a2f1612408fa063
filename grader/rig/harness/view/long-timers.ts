import type { Window } from "happy-dom";

const LONG_MS = 1000;

/** The page's timeouts of a second or more wait until the returned function runs them. */
export function holdLongTimers(window: Window): () => void {
  const [start, clear] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  const held = new Map<unknown, () => void>();
  let lastId = 0;
  Object.assign(window, {
    setTimeout(action: (...args: unknown[]) => void, ms = 0, ...args: unknown[]) {
      if (ms < LONG_MS) return start(action, ms, ...args);
      held.set(++lastId, () => start(action, 0, ...args));
      return lastId;
    },
    clearTimeout(id: Parameters<typeof clear>[0]): void {
      if (!held.delete(id)) clear(id);
    },
  });
  return () => {
    for (const run of held.values()) run();
    held.clear();
  };
}
