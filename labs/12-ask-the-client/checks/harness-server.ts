import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
import type { Accept, Context } from "../../02-server/seams.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import { acceptAsking } from "../ask-the-client.ts";
import { withAsking } from "../asking.ts";
import { confirmed, elicit } from "../confirm.ts";
import type { FormSchema } from "../questions.ts";

type Say = (text: string) => unknown;

/** What a transport such as HTTP's adds to each request. */
export interface Added {
  /** Takes the request's own messages. */
  stream?: Say;
  marker?: string;
}

export type Controls = ReturnType<typeof controlsOf>;

const inputSchema = { type: "object" } as const;

/** Unless it is `guarded`, the server does not look at what the client declared. */
export function createServer(guarded: boolean) {
  const server = new Server({
    info: { name: "asker", version: "1.0.0" },
    capabilities: { tools: { listChanged: true } },
  });
  const accept = guarded ? acceptAsking(server) : withAsking((send) => new Session(server, send));
  return {
    /** A tool that runs until the grader, who gets its controls, tells it to finish. */
    addSlowTool(name: string, started: (controls: Controls) => unknown): void {
      server.tools.add(
        { name, inputSchema },
        (_args, context) => new Promise((finish) => started(controlsOf(context, finish))),
      );
    },
    addDestructiveTool(name: string, deed: (args: JsonObject, requestId: unknown) => object): void {
      const handler = confirmed(
        ({ target }) => `Erase ${target}?`,
        (args, context) => deed(args, context?.id) as ToolResult,
      );
      server.tools.add({ name, inputSchema }, handler);
    },
    connect: (say: Say, added?: Added) => connect(accept, say, added),
  };
}

function controlsOf(context: Context & { marker?: string }, finish: (result: ToolResult) => void) {
  return {
    marker: context.marker,
    ask: (method: string, params?: JsonObject) => context.ask(method, params),
    elicit: (message: string, schema: object) => elicit(context, message, schema as FormSchema),
    finish: (text: string) => finish({ content: [{ type: "text", text }] }),
  };
}

function connect(accept: Accept, say: Say, { stream, marker }: Added = {}) {
  const sender = (to: Say) => (message: Message) => void to(JSON.stringify(message));
  const connection = accept(sender(say));
  const calls = new AbortController();
  const extras = { signal: calls.signal, marker, ...(stream && { send: sender(stream) }) };
  let cancelsNext = false;
  return {
    async deliver(text: string): Promise<void> {
      const handling = connection.handle(JSON.parse(text), extras);
      if (cancelsNext) calls.abort();
      const response = await handling;
      if (response) sender(say)(response);
    },
    /** Fires the signal of every call, as lab 11 does for a cancelled one. */
    cancelCalls: () => calls.abort(),
    /** The same, in the instant after the next message arrives. */
    cancelCallsAtNextMessage(): void {
      cancelsNext = true;
    },
    close: () => connection.close(),
  };
}
