import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import type { JsonObject } from "../../01-json-rpc/messages.ts";
import { retryingWithInput } from "../round-trip-client.ts";
import { answersTo, withRoundTrips } from "../round-trip-server.ts";
import type { InputRequests, Round } from "../rounds.ts";
import {
  addEverywhere,
  type ClientSetup,
  clientOf,
  emptyServer,
  type Say,
  serveTo,
} from "./rig.ts";

/** What one run of a handler saw. */
export interface Run {
  round?: Round;
  /** What `answersTo` gave, if the handler has questions for it. */
  answers?: JsonObject;
}

export function createServer(options: { secret?: string; ttlMs?: number }) {
  const { clock, advance } = fakeClock();
  const server = emptyServer();
  const service = withRoundTrips(server, { ...options, clock });
  return {
    advance,
    add(name: string, fixture: (run: Run) => unknown, questions?: InputRequests): void {
      addEverywhere(server, name, (context) =>
        fixture({ round: context.round, answers: questions && answersTo(context, questions) }),
      );
    },
    connect: (say: Say, subject?: string) => serveTo(service, say, subject),
  };
}

export function createClient(setup: ClientSetup) {
  return clientOf(setup, retryingWithInput);
}
