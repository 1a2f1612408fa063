import {
  type Action,
  carryOut,
  type Run,
  runUntilFinished,
  viewOf,
} from "../../../grader/rig/harness/handlers.ts";
import {
  type ExtrasSetup,
  type Receive,
  serverConnection,
} from "../../../grader/rig/harness/server.ts";
import type { JsonObject, Message } from "../../01-json-rpc/messages.ts";
import type { Accept, Context } from "../../02-server/seams.ts";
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
  const passedOn: { message: Message; marker?: unknown }[] = [];
  const sessions: Accept = (send) => {
    const session = new Session(server, send);
    return {
      handle(message, extras) {
        passedOn.push({ message, marker: Reflect.get(extras ?? {}, "marker") });
        return session.handle(message, extras);
      },
      close: () => session.close(),
    };
  };
  const accept = guarded ? acceptAsking(server) : withAsking(sessions);
  return {
    /** What has reached `this.inner` since the last call. Not for a `guarded` server. */
    passedOn: () => passedOn.splice(0),
    /** A method of its own, with a handler like that of a slow tool. */
    addSlowMethod(method: string, started: (run: SlowRun) => unknown): void {
      server.methods.set(method, (_params, context) =>
        runUntilFinished(viewWithElicit(context), started),
      );
    },
    addSlowTool(name: string, started: (run: SlowRun) => unknown): void {
      server.tools.add({ name, inputSchema }, (_args, context) =>
        runUntilFinished(viewWithElicit(context), started),
      );
    },
    addDestructiveTool(name: string, run: (args: JsonObject, context: unknown) => Action): void {
      const handler = confirmed(
        ({ target }) => `Erase ${target}?`,
        (args, context) => carryOut(run(args, context && viewOf(context))),
      );
      server.tools.add({ name, inputSchema }, handler);
    },
    connect(receive: Receive, extras?: ExtrasSetup) {
      const connection = serverConnection(accept, receive, { signal: true, ...extras });
      let abortsNext = false;
      let setup: ExtrasSetup | undefined;
      return {
        ...connection,
        deliver(text: string): Promise<void> {
          const handling = connection.deliver(text, setup);
          if (abortsNext) connection.abort();
          return handling;
        },
        /** Gives later messages these extras instead. */
        useExtras(next: ExtrasSetup): void {
          setup = next;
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
