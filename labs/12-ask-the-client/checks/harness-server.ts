import { type Run, runUntilFinished, viewOf } from "../../../grader/rig/harness/handlers.ts";
import {
  type ExtrasSetup,
  type Receive,
  serverConnection,
} from "../../../grader/rig/harness/server.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
import type { Context } from "../../02-server/seams.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import { acceptAsking } from "../ask-the-client.ts";
import { withAsking } from "../asking.ts";
import { confirmed, elicit } from "../confirm.ts";
import type { FormSchema } from "../questions.ts";

export type SlowRun = Run<ReturnType<typeof viewWithElicit>>;

const inputSchema = { type: "object" } as const;

/** Unless it is `guarded`, the server does not look at what the client declared. */
export function createServer(guarded: boolean) {
  const server = new Server({
    info: { name: "asker", version: "1.0.0" },
    capabilities: { tools: { listChanged: true } },
  });
  const accept = guarded ? acceptAsking(server) : withAsking((send) => new Session(server, send));
  return {
    addSlowTool(name: string, started: (run: SlowRun) => unknown): void {
      server.tools.add({ name, inputSchema }, (_args, context) =>
        runUntilFinished(viewWithElicit(context), started),
      );
    },
    addDestructiveTool(
      name: string,
      run: (args: JsonObject, requestId: unknown) => ToolResult,
    ): void {
      const handler = confirmed(
        ({ target }) => `Erase ${target}?`,
        (args, context) => run(args, context?.id),
      );
      server.tools.add({ name, inputSchema }, handler);
    },
    connect(receive: Receive, extras?: ExtrasSetup) {
      const connection = serverConnection(accept, receive, { signal: true, ...extras });
      let abortsNext = false;
      return {
        ...connection,
        deliver(text: string): Promise<void> {
          const handling = connection.deliver(text);
          if (abortsNext) connection.abort();
          return handling;
        },
        /** Like `abort`, in the instant after the next message arrives. */
        abortAtNextMessage(): void {
          abortsNext = true;
        },
      };
    },
  };
}

function viewWithElicit(context: Context) {
  return {
    ...viewOf(context),
    elicit: (message: string, schema: object) => elicit(context, message, schema as FormSchema),
  };
}
