import type { IncomingMessage, RequestListener } from "node:http";
import { Readable } from "node:stream";
import { handled } from "../run/channel.ts";
import { Failure } from "./failure.ts";
import { dial, listen } from "./sockets.ts";
import type { Tester } from "./tester.ts";

// Loaded on first use, since most labs never need it.
const http = () => process.getBuiltinModule("node:http");

/** Serves HTTP to the student's code, and returns the origin: "http://127.0.0.1:PORT". */
export async function serveHttp(tester: Tester, listener: RequestListener): Promise<string> {
  const server = http().createServer((request, response) => {
    tester.note(`received ${request.method} ${request.url}`);
    (async () => listener(request, response))().catch(tester.abort);
  });
  return `http://127.0.0.1:${await listen(tester, (socket) => server.emit("connection", socket))}`;
}

/**
 * A `fetch` for servers in the sandbox: the URL's port is dialled on its loopback. Unlike the real
 * one, it sends any header that it is given, Host included, and follows no redirect.
 */
export function fetchIn(
  tester: Tester,
): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return (url, init = {}) => {
    const { port, host, pathname, search } = new URL(url);
    const label = `${init.method ?? "GET"} ${pathname}`;
    const reply = new Promise<Response>((resolve, reject) => {
      const headers = { host, ...Object.fromEntries(new Headers(init.headers)) };
      const request = http().request({
        method: init.method,
        path: pathname + search,
        headers: { connection: "keep-alive", ...headers },
        signal: init.signal ?? undefined,
        createConnection: () => dial(tester, Number(port)) as never,
      });
      request.on("response", (response) => {
        tester.note(`${label} → ${response.statusCode} ${response.headers["content-type"] ?? ""}`);
        try {
          resolve(toResponse(response));
        } catch {
          reject(new Failure(`${label} got the impossible status ${response.statusCode}.`));
        }
      });
      request.on("error", (error) => {
        const failure = new Failure(`${label} got no HTTP response: ${error.message}.`);
        reject(init.signal?.aborted ? error : failure);
      });
      const { body } = init;
      request.end(body instanceof URLSearchParams ? String(body) : (body as string | undefined));
    });
    return handled(tester.until(reply, `a response to ${label}`));
  };
}

export function toResponse(response: IncomingMessage): Response {
  const status = response.statusCode ?? 0;
  const headers = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const hasBody = ![204, 205, 304].includes(status);
  const body = hasBody ? (Readable.toWeb(response) as ReadableStream) : null;
  return new Response(body, { status, headers });
}
