import { clientMethods, clientTransport } from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import {
  type Action,
  type ContextView,
  carryOut,
  viewOf,
} from "../../../grader/rig/harness/handlers.ts";
import { type Receive, serverConnection } from "../../../grader/rig/harness/server.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { Tool } from "../../02-server/protocol.ts";
import type { Accept, Extras, Listener, Service } from "../../02-server/seams.ts";
import type { ClientIdentity, Transport } from "../../03-client/links.ts";
import { withCancellation } from "../../11-long-calls/cancellation.ts";
import { type LogLevel, log } from "../../11-long-calls/logging.ts";
import { acceptSessions } from "../../11-long-calls/long-calls.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import { DualEraClient } from "../dual-era-client.ts";
import { acceptStateless, dualEraEndpoint } from "../dual-era-server.ts";
import { bothEras } from "../eras.ts";
import { follow } from "../follow.ts";
import type { ListenFilter } from "../modern.ts";
import { ResultStore } from "../result-store.ts";
import type { HintTable } from "../stateless.ts";
import { postEndpoint, statelessEndpoint } from "../stateless-endpoint.ts";
import { DualEraHttpTransport } from "../stateless-transport.ts";

export interface Setup extends Pick<Service, "info" | "capabilities" | "instructions"> {
  hints?: HintTable;
  tools?: Tool[];
}

/** One run of the service's `dispatch`, and the things that a handler can do with its context. */
export interface Call extends ContextView {
  method: string;
  params: JsonObject;
  log(level: LogLevel, data: unknown): void;
}

/** "unchecked" looks at no headers, so that TODO A6 can pass before A7 is written. */
export type EndpointKind = "unchecked" | "modern" | "both";

/** A Service whose `dispatch` runs in the grader. */
export function createService(
  { hints, tools = [], ...about }: Setup,
  fixture: (call: Call) => Action,
) {
  const listeners = new Set<Listener>();
  const service: Service = {
    ...about,
    async dispatch(method, params, context) {
      const logger: Call["log"] = (level, data) => log(context, level, data);
      return carryOut(fixture({ ...viewOf(context), method, params, log: logger }));
    },
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  const findTool = (name: string) => tools.find((tool) => tool.name === name);
  let closed = 0;
  const modern: Accept = (send) => {
    const connection = acceptStateless(service, hints)(send);
    return {
      handle: (message, extras) => connection.handle(message, extras),
      close() {
        closed++;
        connection.close();
      },
    };
  };

  return {
    /** How many modern connections were closed, on a pipe or by the "unchecked" endpoint. */
    closed: () => closed,
    watchers: () => listeners.size,
    announce(method: string, params?: JsonObject): void {
      for (const listener of listeners) listener({ jsonrpc: "2.0", method, params });
    },
    connect(eras: "modern" | "both", receive: Receive, marker: string) {
      const accept =
        eras === "both" ? bothEras({ legacy: acceptSessions(service), modern }) : modern;
      return serverConnection(withCancellation(accept), receive, { marker });
    },
    serve(kind: EndpointKind, marker: string) {
      const endpoint = {
        unchecked: () => postEndpoint(modern),
        modern: () => statelessEndpoint(acceptStateless(service, hints), findTool),
        both: () => dualEraEndpoint(service, findTool, hints),
      }[kind]();
      const extras: Extras & { marker: string } = { marker };
      return listen(createHttpServer({ "/mcp": (exchange) => endpoint({ ...exchange, extras }) }));
    },
  };
}

/** Holds back what goes to stderr. The function that it returns ends that, and gives the text. */
export function captureStderr(): () => string {
  const { write } = process.stderr;
  let text = "";
  process.stderr.write = (chunk) => {
    text += chunk;
    return true;
  };
  return () => {
    process.stderr.write = write;
    return text;
  };
}

/** Clients with one clock and one store of public results, as in a host with several users. */
export function createHost() {
  const { clock, advance } = fakeClock();
  const shared = new ResultStore();

  function newClient(transport: Transport, identity: ClientIdentity) {
    const client = new DualEraClient(transport, identity, { clock, shared });
    return {
      ...clientMethods(client),
      request: (method: string, params?: JsonObject, timeoutMs?: number) =>
        client.link.request(method, params, { timeoutMs }),
      async follow(filter: ListenFilter, onChange: Listener) {
        const { granted, stop } = await follow(client.link, filter, onChange);
        return { granted, stop };
      },
    };
  }

  return {
    advance,
    overHttp: (url: string, identity: ClientIdentity) =>
      newClient(new DualEraHttpTransport(url, { clock }), identity),
    overPipe(receive: Receive, identity: ClientIdentity) {
      const { transport, deliver } = clientTransport(receive);
      return { ...newClient(transport, identity), deliver };
    },
  };
}
