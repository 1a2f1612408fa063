// Given: puts endpoints on a node:http server.

import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { errorResponse } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, type Message } from "../01-json-rpc/messages.ts";
import { type Exchange, Refusal, type Routes, writeJson } from "./exchange.ts";
import { readMessage } from "./http-body.ts";
import { checkSender, LOOPBACK_NAMES } from "./http-guard.ts";

export interface HttpOptions {
  /** The host names of this server, in lower case. Default: those of loopback. */
  allowedHosts?: readonly string[];
  /** Default: 4 MiB. */
  maxBodyBytes?: number;
}

export interface Listening {
  /** Such as `http://127.0.0.1:3000/mcp`. */
  url: string;
  close(): Promise<void>;
}

export function createHttpServer(routes: Routes, options?: HttpOptions): Server {
  return createServer(requestListener(routes, options));
}

/** For a server that exists already, or that speaks https. */
export function requestListener(routes: Routes, options: HttpOptions = {}): RequestListener {
  const { allowedHosts = LOOPBACK_NAMES, maxBodyBytes = 4 * 1024 * 1024 } = options;
  const endpoints = new Map(Object.entries(routes));

  return async (request, response) => {
    try {
      checkSender(request.headers, allowedHosts);
      const [path = ""] = (request.url ?? "").split("?");
      const endpoint = endpoints.get(path);
      if (!endpoint) throw new Refusal(404, "Nothing is served at this path");
      await endpoint(createExchange(request, response, maxBodyBytes));
    } catch (error) {
      refuse(response, error instanceof Refusal ? error : unplanned(error));
    }
  };
}

/** Listens on loopback only, where no other machine can connect. Port 0 takes any free port. */
export async function listen(server: Server, port = 0): Promise<Listening> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      const closed = once(server.close(), "close");
      // An event stream never ends by itself.
      server.closeAllConnections();
      await closed;
    },
  };
}

function createExchange(
  request: IncomingMessage,
  response: ServerResponse,
  maxBodyBytes: number,
): Exchange {
  let message: Promise<Message> | undefined;
  return {
    request,
    response,
    header: (name) => request.headers[name]?.toString(),
    message: () => (message ??= readMessage(request, maxBodyBytes)),
  };
}

function refuse(response: ServerResponse, { status, headers, reply }: Refusal): void {
  if (response.headersSent) return void response.destroy();
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  writeJson(response, status, reply);
}

/** The text of an unplanned error may hold paths or queries, so only the log gets it. */
function unplanned(error: unknown): Refusal {
  console.error(error);
  return new Refusal(500, errorResponse(undefined, ErrorCode.InternalError, "Internal error"));
}
