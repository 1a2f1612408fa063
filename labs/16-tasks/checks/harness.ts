import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { ToolResult } from "../../02-server/protocol.ts";
import type { Context } from "../../02-server/seams.ts";
import {
  type ClientSetup,
  clientOf,
  type Ending,
  emptyServer,
  enact,
  type Say,
  serveTo,
} from "../../15-round-trips/checks/rig.ts";
import { followingTasks } from "../task-client.ts";
import { asTask, withTasks } from "../task-server.ts";

export type Need = "optional" | "required" | undefined;

/** The strings by which the grader moves one run of a tool's work. */
export interface Strings extends Pick<Context, "ask" | "notify" | "meta"> {
  aborted(): boolean;
  finish(ending: Ending): void;
}

export function createServer(
  options: { ttlMs: number; pollIntervalMs: number; limit?: number },
  start: number,
) {
  const { clock, advance } = fakeClock(start);
  const server = emptyServer();
  const service = withTasks(server, { ...options, clock });
  const definition = (name: string) => ({ name, inputSchema: { type: "object" as const } });
  return {
    advance,
    /** A tool whose work does nothing until the grader says so. */
    add(name: string, need: Need, began: (strings: Strings) => void): void {
      const work = async (context: Context) => {
        const ending = await new Promise<Ending>((finish) =>
          began({
            finish,
            meta: context.meta,
            ask: (method: string, params?: JsonObject) => context.ask(method, params),
            notify: (method: string, params?: JsonObject) => context.notify(method, params),
            aborted: () => context.signal.aborted,
          }),
        );
        return (await enact(ending)) as ToolResult;
      };
      server.tools.add(definition(name), (_args, context) => asTask(context, work, need));
    },
    /** A tool whose work throws before it has returned any promise. */
    addBroken(name: string, message: string): void {
      server.tools.add(definition(name), (_args, context) =>
        asTask(context, () => {
          throw new Error(message);
        }),
      );
    },
    connect: (say: Say, subject?: string) => serveTo(service, say, subject),
  };
}

export function createClient(setup: ClientSetup) {
  const { clock, advance } = fakeClock();
  return { advance, ...clientOf(setup, (link, answers) => followingTasks(link, answers, clock)) };
}
