// The grader's end of `serveFetch` in harness/fetch-handler.ts.

import { Failure } from "../engine/converse/failure.ts";
import type { Fetch } from "../engine/converse/fetch.ts";
import type { Received } from "../engine/converse/received.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { handled, RemoteError } from "../engine/run/channel.ts";
import { itemsOf, type Json, show, textOf } from "../engine/wire/json.ts";
import type { serveFetch } from "./harness/fetch-handler.ts";

const ADVICE = "Is a `return` missing?";

export type ServedFetch = Received<ReturnType<typeof serveFetch>>;

/**
 * A Fetch for an `HttpClient`. The handler sees what it would see behind a proxy that handles TLS:
 * an http: URL, made from the Host header. With `bodyDue`, a body is sent only once that resolves.
 */
export function fetchFrom(t: Tester, served: ServedFetch, bodyDue?: Promise<void>): Fetch {
  return (input, { method = "GET", body, signal, ...init } = {}) => {
    const { host, pathname, search } = new URL(input);
    const headers = { host, ...Object.fromEntries(new Headers(init.headers)) };
    const url = `http://${headers.host}${pathname}${search}`;
    const label = `${method} ${pathname}`;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const writer = writable.getWriter();

    const response = new Promise<Response>((resolve, reject) => {
      function hear(report: Json): void {
        const { chunk, ended, thrown } = report ?? {};
        if (chunk instanceof Uint8Array) handled(writer.write(chunk));
        else if (thrown instanceof RemoteError) reject(thrown);
        else if (thrown) reject(new Failure(`For ${label}, your fetch threw ${show(thrown)}.`));
        else if (ended) handled(writer.close());
        else {
          const head = responseWith(report, readable);
          if (head) resolve(head);
          else reject(new Failure(`Your fetch gave no Response for ${label}. ${ADVICE}`));
        }
      }
      const request = { url, method, headers, body: String(body ?? "") };
      served(request, hear, bodyDue !== undefined).then((exchange) => {
        bodyDue?.then(() => exchange.sendBody());
        signal?.addEventListener("abort", () => exchange.hangUp());
      }, reject);
    });
    return t.until(response, `a response to ${label}`);
  };
}

/** Undefined if the head is none that HTTP allows. */
function responseWith(head: Json, body: ReadableStream): Response | undefined {
  try {
    const status = Number(head?.status);
    const headers = itemsOf(head?.headers).map((pair): [string, string] => [
      textOf(pair?.[0]),
      textOf(pair?.[1]),
    ]);
    return new Response([204, 205, 304].includes(status) ? null : body, { status, headers });
  } catch {
    return undefined;
  }
}
