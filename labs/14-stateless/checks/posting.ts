// The grader's ends of Streamable HTTP as of 2026-07-28. Messages still go through a Wire.

import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import {
  fetchIn,
  type Json,
  modernMeta,
  serveHttp,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { readBody } from "../../../grader/engine/converse/bodies.ts";
import { parseJson } from "../../../grader/engine/wire/json.ts";
import type { EndpointKind } from "./harness.ts";
import type { newService } from "./service.ts";

/** Changes to the headers of a correct request. Undefined leaves one out. */
export type HeaderChanges = Record<string, string | undefined>;

/** Puts the service behind the student's endpoint, and plays its clients. */
export async function overHttp(
  t: Tester,
  service: Awaited<ReturnType<typeof newService>>,
  kind: EndpointKind = "unchecked",
) {
  const { url, close } = await service.remote.serve(kind, service.badge);
  t.cleanUp(close);
  const wire = t.wire("server");
  let lastId = t.random.int(1, 900);

  async function send(
    message: Json,
    headers: HeaderChanges,
    signal?: AbortSignal,
  ): Promise<Response> {
    const given = Object.entries(headers).filter(
      (entry): entry is [string, string] => entry[1] !== undefined,
    );
    t.note(
      `POST with ${given.map(([name, value]) => `${name}: ${value}`).join(", ") || "no MCP headers"}`,
    );
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    wire.sent(body);
    const always = {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
    };
    const reply = await fetchIn(t)(url, {
      method: "POST",
      headers: [...Object.entries(always), ...given],
      body,
      signal,
    });
    // A body that breaks off shows as a message that never comes.
    readBody(reply, wire.receive).catch(() => {});
    return reply;
  }

  /** Posts a request that is correct but for the changes, and waits for the head of the reply. */
  async function post(
    method: string,
    params: Json = {},
    changes: HeaderChanges = {},
    signal?: AbortSignal,
  ) {
    const id = ++lastId;
    const headers = {
      "MCP-Protocol-Version": VERSIONS.modern,
      "Mcp-Method": method,
      "Mcp-Name": params.name ?? params.uri,
      ...changes,
    };
    const reply = await send(
      { id, method, params: { _meta: modernMeta(), ...params } },
      headers,
      signal,
    );
    async function response(status: number): Promise<Json> {
      const message = await wire.responseTo(id, method);
      t.assert(
        reply.status === status,
        `This reply should have the status ${status}, but has ${reply.status}.`,
        message,
      );
      return message;
    }
    return { id, headers: reply.headers, response };
  }

  return {
    wire,
    send,
    fetch: (init: RequestInit) => fetchIn(t)(url, init),
    post,
    async result(method: string, params?: Json, changes?: HeaderChanges): Promise<Json> {
      const response = await (await post(method, params, changes)).response(200);
      t.assert(response.result, `This ${method} should succeed.`, response);
      return response.result;
    },
    async error(
      status: number,
      code: number,
      method: string,
      params?: Json,
      changes?: HeaderChanges,
    ): Promise<Json> {
      const response = await (await post(method, params, changes)).response(status);
      t.match(response, { error: { code } }, "The response");
      return response.error;
    },
  };
}

/** Plays an HTTP server for the student's client. Each request is answered through the wire. */
export async function playServer(t: Tester) {
  const wire = t.wire("client");
  const exchanges = new Map<unknown, { headers: IncomingHttpHeaders; response: ServerResponse }>();
  const origin = await serveHttp(t, async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const body = await text(request);
    const id = parseJson(body)?.id;
    if (id === undefined) response.writeHead(202).end();
    else exchanges.set(id, { headers: request.headers, response });
    wire.receive(body);
  });
  wire.connect((body) => {
    const { id, error } = JSON.parse(body);
    exchanges
      .get(id)
      ?.response.writeHead(error ? 400 : 200, { "Content-Type": "application/json" })
      .end(body);
  });

  return {
    wire,
    url: `${origin}/mcp`,
    headersOf: (request: Json) => ({ ...exchanges.get(request.id)?.headers }),
    /** Answers with a status, and a body that is no message. */
    turnAway(request: Json, status: number): void {
      t.note(`the server answers HTTP ${status}`);
      exchanges.get(request.id)?.response.writeHead(status).end("No.");
    },
  };
}
