// Serves a `fetch` handler to the grader with no socket. `fetchFrom` is the grader's end.

import type { RelayedRequest } from "./relayed-fetch.ts";

/** What has happened to a response since the last report. The head comes first. */
export interface ResponseReport {
  status?: number;
  headers?: [string, string][];
  chunk?: Uint8Array;
  ended?: boolean;
  thrown?: unknown;
}

/** Does what `toNodeHandler` does between a socket and the handler. */
export function serveFetch(handler: { fetch(request: Request): Response | Promise<Response> }) {
  /** With `isBodyLate`, the handler gets the head at once, and the body only at `sendBody`. */
  return (
    relayed: RelayedRequest,
    report: (part: ResponseReport) => unknown,
    isBodyLate = false,
  ) => {
    const { url, method, headers, body } = relayed;
    const connection = new AbortController();
    const { signal } = connection;
    const late = isBodyLate ? new TransformStream<Uint8Array, Uint8Array>() : undefined;
    const init = {
      method,
      headers,
      signal,
      body: late?.readable ?? (body || null),
      duplex: "half",
    };

    async function respond(): Promise<void> {
      const response = await handler.fetch(new Request(url, init));
      if (!(response instanceof Response)) return void report({});
      report({ status: response.status, headers: [...response.headers] });
      const sink = new WritableStream({ write: (chunk) => void report({ chunk }) });
      // A body that breaks off ends the response, as on a socket.
      await response.body?.pipeTo(sink, { signal }).catch(() => {});
      report({ ended: true });
    }
    respond().catch((thrown) => report({ thrown }));

    return {
      hangUp: () => connection.abort(),
      sendBody: () => void (late && new Blob([body]).stream().pipeTo(late.writable)),
    };
  };
}
