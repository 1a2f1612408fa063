/**
 * Freezes the value, deeply, if `argument` is frozen. With awkward values, the arguments of a harness
 * call arrive frozen. This extends that to what the harness itself hands to the student's code.
 */
export function frozenLike<T>(argument: object, value: T): T {
  if (Object.isFrozen(argument) && typeof value === "object" && value !== null) {
    for (const each of Object.values(Object.freeze(value))) frozenLike(argument, each);
  }
  return value;
}
