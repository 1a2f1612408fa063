/** How long something may take that is due at once, such as the answer that a later one passed. */
export const GRACE_MS = 1000;

/** The promise's value, or undefined if the milliseconds pass or the signal aborts first. */
export async function within<T>(
  limit: number | AbortSignal,
  promise: Promise<T>,
): Promise<T | undefined> {
  let forget = () => {};
  const late = new Promise<undefined>((resolve) => {
    // If this process was the one held up, what has arrived meanwhile is read first.
    const giveUp = () => void setImmediate(resolve, undefined);
    if (typeof limit === "number") {
      const timer = setTimeout(giveUp, limit);
      forget = () => clearTimeout(timer);
    } else if (limit.aborted) {
      giveUp();
    } else {
      limit.addEventListener("abort", giveUp);
      forget = () => limit.removeEventListener("abort", giveUp);
    }
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    forget();
  }
}

export function seconds(milliseconds: number): string {
  return `${Number((milliseconds / 1000).toFixed(1))} s`;
}
