import type { JsonWebKey } from "node:crypto";
import { createClock } from "@sinonjs/fake-timers";
import { createLocalJWKSet, importJWK, type JWTVerifyGetKey } from "jose";
import { serveFetch } from "../../../grader/rig/harness/fetch-handler.ts";
import "../../../grader/rig/harness/no-fetch.ts";
import { createApp } from "../remote-app.ts";
import type { DraftStore } from "../settings.ts";

export { userOf } from "../remote-tokens.ts";

/** Settings in a form that can cross from the grader. */
export interface Setup {
  url: string;
  originHosts: string[];
  issuer: string;
  keys: JsonWebKey[];
  stateKey: string;
  now: number;
  /** The proofreader's state at the start. */
  isAvailable: boolean;
}

/** The grader's part of the proofreader. */
export interface Proofreading {
  started(text: string, finish: (remarks: string) => void): unknown;
  stopped(text: string): unknown;
}

/** The SDK and jose read the time from `Date`. It stands still until it is set again. */
function setTime(now: number): void {
  globalThis.Date = createClock(now).Date;
}

export function start(setup: Setup, store: DraftStore, proofreading: Proofreading) {
  const { issuer } = setup;
  const listeners: (() => void)[] = [];
  let { isAvailable } = setup;
  let keys: JWTVerifyGetKey = createLocalJWKSet({ keys: setup.keys });
  setTime(setup.now);
  const app = createApp({
    url: new URL(setup.url),
    originHosts: [...setup.originHosts],
    authorizationServer: {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      response_types_supported: ["code"],
    },
    keys: (header, token) => keys(header, token),
    stateKey: setup.stateKey,
    store,
    proofreader: {
      proofread: (text, signal) =>
        new Promise((resolve, reject) => {
          function stop(): void {
            proofreading.stopped(text);
            reject(signal.reason);
          }
          if (signal.aborted) return stop();
          signal.addEventListener("abort", stop);
          proofreading.started(text, (remarks) => {
            signal.removeEventListener("abort", stop);
            resolve(remarks);
          });
        }),
      isAvailable: () => isAvailable,
      onChange: (listener) => void listeners.push(listener),
    },
  });
  function setAvailable(value: boolean): void {
    isAvailable = value;
    for (const listener of listeners) listener();
  }
  /** As in main.ts, this key is given for every token, whichever algorithm that names. */
  function setOnlyKey(key: JsonWebKey): void {
    keys = () => importJWK(key, key.crv === "P-384" ? "ES384" : "ES256");
  }
  return { served: serveFetch(app), setAvailable, setOnlyKey, setTime };
}
