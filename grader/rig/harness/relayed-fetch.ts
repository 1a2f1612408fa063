// A Fetch that the grader answers with `answerFetch`, so that it decides where each chunk ends.
// Importing this file takes the global `fetch` away.

export interface RelayedRequest {
  url: string;
  method: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body: string;
}

export interface RelayedResponse {
  head(status: number, headers: Record<string, string>): unknown;
  write(chunk: Uint8Array | string): unknown;
  end(): unknown;
  isAborted(): unknown;
}

export type FetchHandler = (request: RelayedRequest, response: RelayedResponse) => unknown;

export const realFetch = globalThis.fetch;

// The checks' host names are made up, and must not be looked up.
globalThis.fetch = () => Promise.reject(new Error("Use the fetch that you were given"));

export function relayedFetch(handler: FetchHandler) {
  return async (input: string, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const { url, method } = request;
    const headers = Object.fromEntries(request.headers);
    const relayed = { url, method, headers, body: await request.text() };
    init?.signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const writer = writable.getWriter();
      // The reader may have left, as it may on a socket.
      const quietly = (writing: Promise<void>) => void writing.catch(() => {});
      init?.signal?.addEventListener("abort", () => {
        reject(init.signal?.reason);
        quietly(writer.abort(init.signal?.reason));
      });
      handler(relayed, {
        head: (status, headers) =>
          resolve(new Response(status === 204 ? null : readable, { status, headers })),
        write: (chunk) => quietly(writer.write(Buffer.from(chunk))),
        end: () => quietly(writer.close()),
        isAborted: () => init?.signal?.aborted === true,
      });
    });
  };
}
