import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type JsonObject, RpcError } from "../../01-json-rpc/messages.ts";
import type { Tool } from "../../02-server/protocol.ts";
import type { Accept, Context, Extras, Listener, Service } from "../../02-server/seams.ts";
import type { ClientIdentity, Receiver, Transport } from "../../03-client/links.ts";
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
export interface Call extends Pick<Context, "id" | "meta" | "client" | "notify"> {
  method: string;
  params: JsonObject;
  /** A field that only `extras` can have put into the context. */
  badge?: string;
  log(level: LogLevel, data: unknown): void;
  isAborted(): boolean;
  onAbort(tell: () => void): void;
}

/** "unchecked" looks at no headers, so that TODO A6 can pass before A7 is written. */
export type EndpointKind = "unchecked" | "modern" | "both";

export type Action =
  { returns: object } | { refuses: { code: number; message: string; data?: unknown } };

/** A Service whose `dispatch` runs in the grader. */
export function createService(
  { hints, tools = [], ...about }: Setup,
  fixture: (call: Call) => unknown,
) {
  const listeners = new Set<Listener>();
  const service: Service = {
    ...about,
    async dispatch(method, params, context) {
      const action = (await fixture(describe(method, params, context))) as Action;
      if ("returns" in action) return action.returns as JsonObject;
      throw new RpcError(action.refuses.code, action.refuses.message, action.refuses.data);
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
    connect(eras: "modern" | "both", say: (text: string) => unknown, badge: string) {
      const accept = withCancellation(
        eras === "both" ? bothEras({ legacy: acceptSessions(service), modern }) : modern,
      );
      const send = (message: unknown) => void say(JSON.stringify(message));
      const connection = accept(send);
      return {
        async deliver(text: string): Promise<void> {
          const response = await connection.handle(JSON.parse(text), { badge } as Extras);
          if (response) send(response);
        },
        close: () => connection.close(),
      };
    },
    serve(kind: EndpointKind, badge: string) {
      const endpoint = {
        unchecked: () => postEndpoint(modern),
        modern: () => statelessEndpoint(acceptStateless(service, hints), findTool),
        both: () => dualEraEndpoint(service, findTool, hints),
      }[kind]();
      const extras = { badge } as Extras;
      return listen(createHttpServer({ "/mcp": (exchange) => endpoint({ ...exchange, extras }) }));
    },
  };
}

function describe(method: string, params: JsonObject, context: Context): Call {
  const { id, meta, client, signal } = context;
  return {
    ...{ method, params, id, meta, client, badge: (context as { badge?: string }).badge },
    notify: (name, details) => context.notify(name, details),
    log: (level, data) => log(context, level, data),
    isAborted: () => signal.aborted,
    onAbort: (tell) => signal.addEventListener("abort", () => tell()),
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

  function drive(transport: Transport, identity: ClientIdentity) {
    const client = new DualEraClient(transport, identity, { clock, shared });
    return {
      initialize: () => client.initialize(),
      listTools: () => client.listTools(),
      callTool: (name: string, args?: JsonObject) => client.callTool(name, args),
      request: (method: string, params?: JsonObject, timeoutMs?: number) =>
        client.link.request(method, params, { timeoutMs }),
      async follow(filter: ListenFilter, onNews: Listener) {
        const { granted, stop } = await follow(client.link, filter, onNews);
        return { granted, stop };
      },
      close: () => client.close(),
    };
  }

  return {
    advance,
    overHttp: (url: string, identity: ClientIdentity) =>
      drive(new DualEraHttpTransport(url, { clock }), identity),
    overPipe(say: (text: string) => unknown, identity: ClientIdentity) {
      let receiver: Receiver | undefined;
      const transport: Transport = {
        start(given) {
          receiver = given;
        },
        send: async (message) => void say(JSON.stringify(message)),
        close: async () => receiver?.closed(),
      };
      const deliver = (text: string) => receiver?.message(JSON.parse(text));
      return { ...drive(transport, identity), deliver };
    },
  };
}
