// Given: a wait that ends when the caller gives up.

import type { Awaitable } from "../02-server/seams.ts";

/** Starts `work` unless the signal has fired, and rejects with its reason as soon as it does. */
export async function unlessAborted<T>(
  signal: AbortSignal | undefined,
  work: () => Awaitable<T>,
): Promise<T> {
  signal?.throwIfAborted();
  let giveUp = () => {};
  const aborted = new Promise<never>((_resolve, reject) => {
    giveUp = () => reject(signal?.reason);
  });
  signal?.addEventListener("abort", giveUp);
  try {
    return await Promise.race([work(), aborted]);
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}
