import { clientMethods, clientTransport } from "../../../grader/rig/harness/client.ts";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type Run, runUntilFinished, viewOf } from "../../../grader/rig/harness/handlers.ts";
import { type Receive, serverConnection } from "../../../grader/rig/harness/server.ts";
import { type JsonObject, RpcError } from "../../01-json-rpc/messages.ts";
import type { Tool } from "../../02-server/protocol.ts";
import type { Accept, Extras, Listener, Service } from "../../02-server/seams.ts";
import type { ClientIdentity, Link, Transport } from "../../03-client/links.ts";
import { withCancellation } from "../../11-long-calls/cancellation.ts";
import { type LogLevel, log } from "../../11-long-calls/logging.ts";
import { acceptSessions } from "../../11-long-calls/long-calls.ts";
import { type Endpoint, writeJson } from "../../13-http/exchange.ts";
import { HttpFailure } from "../../13-http/fetching.ts";
import { createHttpServer, listen } from "../../13-http/http-server.ts";
import { DualEraClient } from "../dual-era-client.ts";
import { acceptStateless, dualEraEndpoint } from "../dual-era-server.ts";
import { EraLink } from "../era-link.ts";
import { bothEras, bothErasEndpoint } from "../eras.ts";
import { follow } from "../follow.ts";
import { agrees, toHeader } from "../mirror.ts";
import type { ListenFilter } from "../modern.ts";
import { ResultStore } from "../result-store.ts";
import type { HintTable } from "../stateless.ts";
import { postEndpoint, statelessEndpoint } from "../stateless-endpoint.ts";
import { DualEraHttpTransport } from "../stateless-transport.ts";

export interface Setup extends Pick<Service, "info" | "capabilities" | "instructions"> {
  hints?: HintTable;
  tools?: Tool[];
  /** A change that each watcher hears at once. */
  firstNews?: string;
  /** Hints that the table or a result lacks are there as `undefined`, which JSON cannot carry. */
  undefinedHints?: boolean;
}

/** One run of the service's `dispatch`, and the things that a handler can do with its context. */
export interface Call extends Run {
  method: string;
  params: JsonObject;
  log(level: LogLevel, data: unknown): void;
}

/** "unchecked" looks at no headers, so that TODO A6 can pass before A7 is written. */
export type EndpointKind = "unchecked" | "modern" | "both";

/** A Service whose `dispatch` runs in the grader. */
export function createService(
  { hints: chosen = {}, tools = [], firstNews, undefinedHints, ...about }: Setup,
  started: (call: Call) => unknown,
) {
  const padded = <T>(fields: T): T =>
    undefinedHints ? { ttlMs: undefined, cacheScope: undefined, ...fields } : fields;
  const entries = Object.entries(chosen).map(([method, given]) => [method, padded(given)]);
  const hints: HintTable = Object.fromEntries(entries);
  const listeners = new Set<Listener>();
  const service: Service = {
    ...about,
    async dispatch(method, params, context) {
      const logger: Call["log"] = (level, data) => log(context, level, data);
      const view = { ...viewOf(context), method, params, log: logger };
      return padded<JsonObject>(await runUntilFinished(view, started));
    },
    watch(listener) {
      listeners.add(listener);
      if (firstNews) listener({ jsonrpc: "2.0", method: firstNews });
      return () => listeners.delete(listener);
    },
  };
  const findTool = (name: string) => tools.find((tool) => tool.name === name);
  let opened = 0;
  const closed = new Set<object>();
  /** One for all clients, as in a real server. */
  let both: Accept | undefined;
  const modern: Accept = (send) => {
    opened++;
    const connection = acceptStateless(service, hints)(send);
    return {
      handle: (message, extras) => connection.handle(message, extras),
      close() {
        closed.add(connection);
        connection.close();
      },
    };
  };

  return {
    opened: () => opened,
    /** How many modern connections were closed, on a pipe or by the "unchecked" endpoint. */
    closed: () => closed.size,
    watchers: () => listeners.size,
    announce(method: string, params?: JsonObject): void {
      for (const listener of listeners) listener({ jsonrpc: "2.0", method, params });
    },
    connect(eras: "modern" | "both", receive: Receive, marker: string) {
      if (eras === "both") both ??= bothEras({ legacy: acceptSessions(service), modern });
      const accept = (eras === "both" && both) || modern;
      return serverConnection(withCancellation(accept), receive, { marker });
    },
    serve(kind: EndpointKind, extras: Extras & { marker: string }) {
      const endpoint = {
        unchecked: () => postEndpoint(modern),
        modern: () => statelessEndpoint(acceptStateless(service, hints), findTool),
        both: () => dualEraEndpoint(service, findTool, hints),
      }[kind]();
      return listen(createHttpServer({ "/mcp": (exchange) => endpoint({ ...exchange, extras }) }));
    },
  };
}

/** `bothEras` round connections that only note which of them got a message. */
export function pipeSwitch() {
  const reached: string[] = [];
  const era =
    (name: string): Accept =>
    () => ({
      handle: async () => void reached.push(name),
      close: () => {},
    });
  const accept = bothEras({ legacy: era("legacy"), modern: era("modern") });
  const connection = serverConnection(accept, () => {});
  /** Gives the eras that got the message. */
  return async (text: string): Promise<string[]> => {
    await connection.deliver(text);
    return reached.splice(0);
  };
}

/** `bothErasEndpoint` round endpoints that only give the name of their era. */
export function urlSwitch() {
  const era =
    (name: string): Endpoint =>
    async ({ response }) =>
      writeJson(response.setHeader("Era", name), 200, {});
  const endpoint = bothErasEndpoint({ legacy: era("legacy"), modern: era("modern") });
  return listen(createHttpServer({ "/mcp": endpoint }));
}

export const agreements = (pairs: [header: string | undefined, value: unknown][]) =>
  pairs.map(([header, value]) => Boolean(agrees(header, value)));

export const spellings = (values: unknown[]) => values.map((value) => toHeader(value));

export interface ProbeFailure {
  kind: "RpcError" | "HttpFailure" | "Error";
  /** Its `code` or its `status`. A plain Error has both. */
  number: number;
}

/** What `greet` does after each of these failures of its probe. */
export function greetingsAfter(failures: ProbeFailure[], identity: ClientIdentity) {
  async function greet({ kind, number }: ProbeFailure) {
    const failure = {
      RpcError: new RpcError(number, "No"),
      HttpFailure: new HttpFailure(number),
      Error: Object.assign(new Error("No connection"), { code: number, status: number }),
    }[kind];
    const sent: string[] = [];
    const inner: Link = {
      async request(method) {
        sent.push(method);
        throw failure;
      },
      notify: async () => {},
      watch: () => () => {},
      close: async () => {},
    };
    const ending = await new EraLink(inner, fakeClock().clock).greet(identity).catch((it) => it);
    if (sent.includes("initialize")) return "send initialize";
    return ending === failure ? "throw that failure" : "end in another way";
  }
  return Promise.all(failures.map(greet));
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
