// The types of a harness, as its checks see them. Student code runs beside the harness and may
// return anything, whatever its own types say. So all data that comes from there is `Json`.

import type { Json } from "../wire/json.ts";

type AnyFunction = (...args: never[]) => unknown;
type Data = string | number | boolean | null | undefined | readonly unknown[] | Uint8Array;

/** `T` after it has come from the child: a function, an object of functions, or data. */
export type Received<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Sent<Args>) => Promise<Received<Awaited<Result>>>
  : T extends Data
    ? Json
    : [Extract<T[keyof T], AnyFunction>] extends [never]
      ? Json
      : { [Key in keyof T]: Received<T[Key]> };

/** What a check passes where the harness takes `T`. Its functions get their arguments from there. */
export type Sent<T> = T extends (...args: infer Args) => infer Result
  ? (...args: EachReceived<Args>) => OrPromise<Result>
  : T extends string | Uint8Array | Error
    ? T
    : T extends object
      ? { [Key in keyof T]: Sent<T[Key]> }
      : T;

type EachReceived<Args extends unknown[]> = { [At in keyof Args]: Received<Args[At]> };
type OrPromise<Result> = undefined extends Result ? unknown : Result | Promise<Awaited<Result>>;
