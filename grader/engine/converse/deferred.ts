export interface Deferred<T> {
  value: Promise<T>;
  put(value: T): void;
}

/** A promise that is resolved from outside, such as a gate that holds a fixture handler open. */
export function deferred<T = void>(): Deferred<T> {
  let put: (value: T) => void = () => {};
  const value = new Promise<T>((resolve) => {
    put = resolve;
  });
  return { value, put };
}
