import {
  clientMethods,
  clientTransport,
  type MarkedOptions,
} from "../../../grader/rig/harness/client.ts";
import { type Action, carryOut } from "../../../grader/rig/harness/handlers.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
import { Server, type ServerOptions } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import { Client } from "../client.ts";
import type { ClientIdentity, Transport } from "../links.ts";
import { MemoryTransport } from "../memory.ts";
import { type Answers, Peer } from "../peer.ts";
import { serve } from "../serve.ts";

/** What the grader does for the student's Peer. */
export interface Hooks {
  /** After `awaitHook`, the send waits for this, and fails if it gives a reason. */
  sent(text: string): string | undefined | Promise<string | undefined>;
  closed(): void;
  /** Handlers for the server's requests. */
  answers: Record<string, (params: JsonObject) => Action>;
}

export function connect(identity: ClientIdentity, hooks: Hooks) {
  const { transport: plain, deliver, disconnect } = clientTransport(hooks.sent);
  // A send that waits for the grader races with the reply, so it does that only when told to.
  let awaitsHook = false;
  let lastOptions: MarkedOptions | undefined;
  const transport: Transport = {
    ...plain,
    async send(message, options?: MarkedOptions) {
      lastOptions = options;
      if (!awaitsHook) return plain.send(message);
      const problem = await hooks.sent(JSON.stringify(message));
      if (problem) throw new Error(problem);
    },
    close: async () => hooks.closed(),
  };
  const answers: Answers = new Map();
  for (const [method, handler] of Object.entries(hooks.answers)) {
    answers.set(method, (params) => carryOut(handler(params)));
  }
  const peer = new Peer(transport, answers);
  const client = new Client(peer, identity);
  // A signal cannot come from the grader, so it is added here.
  const withSignal = (options?: MarkedOptions) =>
    options && Object.freeze({ ...options, signal: new AbortController().signal });
  return {
    ...clientMethods(client),
    callTool: (name: string, args?: JsonObject, options?: MarkedOptions) =>
      client.callTool(name, args, withSignal(options)),
    readResource: (uri: string, options?: MarkedOptions) =>
      client.readResource(uri, withSignal(options)),
    getPrompt: (name: string, args?: Record<string, string>, options?: MarkedOptions) =>
      client.getPrompt(name, args, withSignal(options)),
    forgetTools: () => client.forgetTools(),
    request: (method: string, params?: JsonObject, options?: MarkedOptions) =>
      peer.request(method, params, withSignal(options)),
    /** The options that the transport got with the latest message. */
    lastOptions: () => ({ ...lastOptions, signal: lastOptions?.signal && "a signal" }),
    /** A request whose caller has given up before it starts. */
    abandonFirst: (method: string) => peer.request(method, {}, { signal: AbortSignal.abort() }),
    /** A request whose caller gives up as soon as it is sent. */
    abandon(method: string) {
      const controller = new AbortController();
      const call = peer.request(method, {}, { signal: controller.signal });
      setImmediate(() => controller.abort());
      return call;
    },
    awaitHook(): void {
      awaitsHook = true;
    },
    deliver,
    disconnect,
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
    /** Closes while the text is on its way. */
    transmitAndClose(text: string): Promise<void> {
      left.transmit(text);
      return left.close();
    },
  };
}

/** The student's client and server, joined by their own transport. */
export function wholeStack(options: ServerOptions, tap: (from: string, text: string) => unknown) {
  const server = new Server(options);
  const [clientEnd, serverEnd] = MemoryTransport.pair();
  clientEnd.tap = (text) => void tap("client", text);
  serverEnd.tap = (text) => void tap("server", text);
  serve((send) => new Session(server, send), serverEnd);
  return {
    ...clientMethods(new Client(new Peer(clientEnd), { info: options.info, capabilities: {} })),
    addTool(name: string, handler: () => ToolResult): void {
      server.tools.add({ name, inputSchema: { type: "object" } }, () => handler());
    },
  };
}
