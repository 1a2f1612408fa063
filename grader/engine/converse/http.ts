// HTTP between a check and the student's code, relayed into the sandbox.

import type { RequestListener } from "node:http";
import { handled } from "../run/channel.ts";
import { type Json, show, textOf } from "../wire/json.ts";
import { Failure } from "./failure.ts";
import { type Fetch, fetchWith } from "./fetch.ts";
import { describeMcpHead } from "./headers.ts";
import { HttpClient } from "./http-client.ts";
import { dial, listen } from "./sockets.ts";
import type { Tester } from "./tester.ts";

// Loaded on first use, since most labs never need it.
const http = () => process.getBuiltinModule("node:http");

/** Serves HTTP to the student's code, and returns the origin: "http://127.0.0.1:PORT". */
export async function serveHttp(tester: Tester, listener: RequestListener): Promise<string> {
  const server = http().createServer((request, response) => {
    const { method = "", url = "", headers } = request;
    tester.note(describeMcpHead(`received ${method} ${url}`, headers));
    (async () => listener(request, response))().catch(tester.abort);
  });
  return `http://127.0.0.1:${await listen(tester, (socket) => server.emit("connection", socket))}`;
}

/** A Fetch for servers in the sandbox: the URL's port is dialled on its loopback. */
export function fetchIn(tester: Tester): Fetch {
  const fetch = fetchWith((url, options) =>
    http().request(url, { ...options, createConnection: () => dial(tester, Number(url.port)) }),
  );
  return (url, init = {}) => {
    const label = `${init.method ?? "GET"} ${new URL(url).pathname}`;
    const reply = fetch(url, init).catch((error: Error) => {
      if (init.signal?.aborted) throw error;
      throw new Failure(`${label} got no HTTP response: ${error.message}.`);
    });
    return handled(tester.until(reply, `a response to ${label}`));
  };
}

/** A new client of the student's server, which listens at this URL in the sandbox. */
export function httpClient(tester: Tester, url: Json | string): HttpClient {
  if (!URL.canParse(textOf(url))) tester.fail(`Your server's URL is ${show(url)}, which is none.`);
  return new HttpClient(tester, textOf(url), fetchIn(tester));
}
