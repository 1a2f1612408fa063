import { type JsonObject, type Message, RpcError } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
import { Server, type ServerOptions } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import { Client } from "../client.ts";
import type { ClientIdentity, Receiver, RequestOptions, Transport } from "../links.ts";
import { MemoryTransport } from "../memory.ts";
import { type Answers, Peer } from "../peer.ts";
import { serve } from "../serve.ts";

/** Later labs add fields to the options, and transports read them. */
export type Options = RequestOptions & { tag?: string };

/** The grader's end of a transport. */
export interface FarEnd {
  /** The send fails if this gives a reason. It may also take its time. */
  sent(text: string, tag?: string): string | undefined | Promise<string | undefined>;
  closed(): void;
  /** Handlers for the server's requests. A result with a `code` is thrown as an RpcError. */
  answers: Record<string, (params: JsonObject) => JsonObject | Promise<JsonObject>>;
}

export function connect(identity: ClientIdentity, far: FarEnd) {
  let receiver: Receiver | undefined;
  const transport: Transport = {
    start(given) {
      receiver = given;
    },
    async send(message, options?: Options) {
      const problem = await far.sent(JSON.stringify(message), options?.tag);
      if (problem) throw new Error(problem);
    },
    close: async () => far.closed(),
  };
  const answers: Answers = new Map();
  for (const [method, handler] of Object.entries(far.answers)) {
    answers.set(method, async (params) => {
      const result = await handler(params);
      if (typeof result.code === "number") throw new RpcError(result.code, String(result.message));
      return result;
    });
  }
  const peer = new Peer(transport, answers);
  return {
    ...clientApi(new Client(peer, identity)),
    request: (...args: [string, JsonObject?, Options?]) => peer.request(...args),
    /** A request whose caller gives up as soon as it is sent. */
    abandon(method: string) {
      const controller = new AbortController();
      const call = peer.request(method, {}, { signal: controller.signal });
      setImmediate(() => controller.abort());
      return call;
    },
    deliver: (text: string): void => receiver?.message(JSON.parse(text)),
    hangUp: (reason: string): void => receiver?.closed(new Error(reason)),
  };
}

export function clientApi(client: Client) {
  return {
    initialize: () => client.initialize(),
    listTools: () => client.listTools(),
    callTool: (...args: [string, JsonObject?, Options?]) => client.callTool(...args),
    readResource: (...args: [string, Options?]) => client.readResource(...args),
    getPrompt: (...args: [string, Record<string, string>?, Options?]) => client.getPrompt(...args),
    close: () => client.close(),
  };
}

/** Two ends of a MemoryTransport, which report what they put on the wire and what they deliver. */
export function memoryPair(report: (event: string, text: string) => unknown) {
  const [left, right] = MemoryTransport.pair();
  let lastSent: Message | undefined;
  for (const [side, end] of Object.entries({ left, right })) {
    end.tap = (text) => void report(`${side} sent`, text);
    end.start({
      message(message) {
        const event = message === lastSent ? "got the same object" : "got";
        report(`${side} ${event}`, JSON.stringify(message));
      },
      closed() {},
    });
  }
  return {
    send(side: "left" | "right", message: object): Promise<void> {
      lastSent = message as Message;
      return (side === "left" ? left : right).send(lastSent);
    },
    transmit: (text: string) => left.transmit(text),
    close: () => right.close(),
  };
}

/** The student's client and server, joined by their own transport. */
export function wholeStack(options: ServerOptions, tap: (from: string, text: string) => unknown) {
  const server = new Server(options);
  const [near, far] = MemoryTransport.pair();
  near.tap = (text) => void tap("client", text);
  far.tap = (text) => void tap("server", text);
  serve((send) => new Session(server, send), far);
  return {
    ...clientApi(new Client(new Peer(near), { info: options.info, capabilities: {} })),
    addTool(name: string, handler: () => ToolResult | Promise<ToolResult>): void {
      server.tools.add({ name, inputSchema: { type: "object" } }, () => handler());
    },
  };
}
