import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type Run, runUntilFinished, viewOf } from "../../../grader/rig/harness/handlers.ts";
import {
  type ClientSetup,
  dualEraConnection,
  emptyServer,
  modernClient,
} from "../../../grader/rig/harness/round-trips.ts";
import type { Receive } from "../../../grader/rig/harness/server.ts";
import { followingTasks } from "../task-client.ts";
import { asTask, withTasks } from "../task-server.ts";

export type { Run };
export type Need = "optional" | "required" | undefined;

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
    add(name: string, need: Need, started: (run: Run) => void): void {
      server.tools.add(definition(name), (_args, context) =>
        asTask(context, (ofWork) => runUntilFinished(viewOf(ofWork), started), need),
      );
    },
    /** A tool whose work throws before it has returned any promise. Its Error is no RpcError. */
    addBroken(name: string, message: string): void {
      server.tools.add(definition(name), (_args, context) =>
        asTask(context, () => {
          throw Object.assign(new Error(message), { code: -32000 });
        }),
      );
    },
    connect: (receive: Receive, subject?: string) => dualEraConnection(service, receive, subject),
    /** To the same tools, with no `withTasks` around them. */
    connectUnwrapped: (receive: Receive) => dualEraConnection(server, receive),
  };
}

export function createClient(setup: ClientSetup) {
  const { clock, advance } = fakeClock();
  return {
    advance,
    ...modernClient(setup, (link, answers) => followingTasks(link, answers, clock)),
  };
}
