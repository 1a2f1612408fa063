import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import {
  type ClientSetup,
  dualEraConnection,
  emptyServer,
  modernClient,
} from "../../../grader/rig/harness/round-trips.ts";
import type { Receive } from "../../../grader/rig/harness/server.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import type { Context } from "../../02-server/seams.ts";
import { retryingWithInput } from "../round-trip-client.ts";
import { answersTo, withRoundTrips } from "../round-trip-server.ts";
import type { InputRequests, Round } from "../rounds.ts";

/** What one run of a handler saw. */
export interface Run {
  round?: Round;
  /** What `answersTo` gave, if the handler has questions for it. */
  answers?: JsonObject;
  /** Makes the handler return this. */
  returns(result: unknown): void;
}

export function createServer(options: { secret?: string; ttlMs?: number }) {
  const { clock, advance } = fakeClock();
  const server = emptyServer();
  const service = withRoundTrips(server, { ...options, clock });
  return {
    advance,
    /** One handler as a tool, a prompt and the resource `lab://NAME`. */
    add(name: string, started: (run: Run) => unknown, questions?: InputRequests): void {
      const handler = (...inputs: unknown[]) => {
        const context = inputs.at(-1) as Context;
        const answers = questions && answersTo(context, questions);
        const result = new Promise((returns) =>
          started({ round: context.round, answers, returns }),
        );
        return result as Promise<never>;
      };
      server.tools.add({ name, inputSchema: { type: "object" } }, handler);
      server.prompts.add({ name }, handler);
      server.resources.add({ name, uri: `lab://${name}` }, handler);
    },
    connect: (receive: Receive, subject?: string) => dualEraConnection(service, receive, subject),
  };
}

export function createClient(setup: ClientSetup) {
  return modernClient(setup, retryingWithInput);
}
