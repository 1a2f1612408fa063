// For code that keeps state, where a mistake shows only after certain steps in a certain order.

import { Failure } from "../engine/converse/failure.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { RemoteError } from "../engine/run/channel.ts";

/** Runs conversations in turns, so that state which they share shows. Each `yield` ends a turn. */
export async function interleave(...conversations: AsyncGenerator[]): Promise<void> {
  const waiting = [...conversations];
  for (const conversation of waiting) {
    if (!(await conversation.next()).done) waiting.push(conversation);
  }
}

/**
 * Tries steps in every order. `start` makes a fresh instance and a model of the brief, and returns
 * the steps by name: each does one thing to both, and fails if they then disagree.
 *
 * One long sequence holds every run of `length` steps. It does not depend on the seed, so nor does a
 * score. A sequence that fails is shortened until no step can go, and that one is shown.
 */
export async function everyOrder(
  t: Tester,
  start: () => Promise<Record<string, () => Promise<unknown>>>,
  length = 2,
): Promise<void> {
  const { entries } = t.transcript;
  const [entriesBefore, violationsBefore] = [entries.length, t.violations.length];
  let played: string[] = [];

  async function play(choose: (names: string[]) => string[]): Promise<void> {
    t.transcript.cutAt(entriesBefore);
    t.violations.length = violationsBefore;
    played = [];
    const steps = await t.transcript.routine(start);
    for (const name of choose(Object.keys(steps))) {
      played.push(name);
      t.awkwardCase = `these steps: ${played.join(", ")}`;
      t.note(name);
      await steps[name]?.();
    }
  }
  const fails = (playing: Promise<void>) =>
    playing.then(
      () => false,
      (error) => error instanceof Failure || error instanceof RemoteError || Promise.reject(error),
    );

  if (!(await fails(play((names) => allRuns(names, length))))) {
    t.awkwardCase = undefined;
    return;
  }
  let shortest = played;
  for (let size = Math.ceil(shortest.length / 2); size > 0; size = Math.floor(size / 2)) {
    for (let at = 0; at + size < shortest.length; ) {
      if (await fails(play(() => shortest.toSpliced(at, size)))) shortest = played;
      else at += size;
    }
  }
  await play(() => shortest);
  t.fail("It failed once, and passed when the same steps were repeated on a new instance.");
}

/** A de Bruijn sequence: the shortest one that holds every run of this length. */
function allRuns(names: string[], length: number): string[] {
  const order = Array<string>(length - 1).fill(names[0] ?? "");
  const seen = new Set<string>();
  const runEndingIn = (name: string) =>
    [...order.slice(order.length - length + 1), name].join("\n");
  for (;;) {
    const next = names.findLast((name) => !seen.has(runEndingIn(name)));
    if (next === undefined) return order;
    seen.add(runEndingIn(next));
    order.push(next);
  }
}
