// Unlike the real `fetch`, these send any header that they are given, Host included, and follow no
// redirect. A body that is a `Readable` goes out in just the chunks that it yields.

import type { ClientRequest, IncomingMessage, RequestOptions } from "node:http";
import { Readable } from "node:stream";

type FetchOptions = Omit<RequestInit, "body"> & { body?: RequestInit["body"] | Readable };

export type Fetch = (url: string | URL, init?: FetchOptions) => Promise<Response>;

/** A Fetch on `node:http`. `start` says where the request's socket comes from. */
export function fetchWith(start: (url: URL, options: RequestOptions) => ClientRequest): Fetch {
  return async (url, { method, headers, signal, body } = {}) => {
    const request = start(new URL(url), {
      method,
      headers: { connection: "keep-alive", ...Object.fromEntries(new Headers(headers)) },
      signal: signal ?? undefined,
    });
    const head = new Promise<IncomingMessage>((resolve, reject) => {
      request.on("response", resolve).on("error", reject);
    });
    if (body instanceof Readable) body.pipe(request);
    else request.end(body instanceof URLSearchParams ? String(body) : body);
    return toResponse(await head);
  };
}

/** A Fetch on real sockets, for `http:` and `https:`. Its errors have Node's `code`. */
export function networkFetch(): { fetch: Fetch; close(): void } {
  const [http, https] = [
    process.getBuiltinModule("node:http"),
    process.getBuiltinModule("node:https"),
  ];
  const plain = new http.Agent({ keepAlive: true });
  const secure = new https.Agent({ keepAlive: true });
  return {
    fetch: fetchWith((url, options) =>
      url.protocol === "https:"
        ? https.request(url, { ...options, agent: secure })
        : http.request(url, { ...options, agent: plain }),
    ),
    close() {
      plain.destroy();
      secure.destroy();
    },
  };
}

function toResponse(response: IncomingMessage): Response {
  const status = response.statusCode ?? 0;
  if (status < 200 || status > 599) throw new Error(`the status ${status} is impossible`);
  const headers = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const hasBody = ![204, 205, 304].includes(status);
  const body = hasBody ? (Readable.toWeb(response) as ReadableStream) : null;
  return new Response(body, { status, headers });
}
