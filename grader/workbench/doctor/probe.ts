// What a probe is. docs/doctor.md has an example.

import type { Era, Json, JsonObject } from "../../engine/wire/json.ts";
import type { Connection, Reply } from "../connect/connection.ts";
import type { Connector } from "../connect/connector.ts";
import type { Finding, Rule } from "../findings.ts";
import type { ListSummary } from "./result.ts";

/** The name of a tool, prompt or method that no server has. */
export const MADE_UP = "mcplab_doctor_no_such_thing";
export const MADE_UP_URI = `mcplab-doctor://nowhere/${MADE_UP}`;

/**
 * The stages run in this order, and the probes of one stage in any. What any client does comes
 * first, so that a server which cannot take the rest has been examined as far as possible.
 */
export const STAGES = [
  // Opens a stream for what the server sends unasked.
  "listen",
  // Fetches a list, before anything can change it.
  "list",
  // Uses the server as any client does.
  "use",
  // Sends what is valid, but rare.
  "unusual",
  // Looks over the replies so far, all of which were to valid requests.
  "review-valid",
  // Sends what no client should.
  "invalid",
  // Looks over all replies.
  "review-all",
  // Leaves the session or the process unfit for use.
  "end",
  // Makes a connection of its own.
  "reconnect",
] as const;

export interface ToolCall {
  name: string;
  arguments: JsonObject;
}

/** A server that has taken the opening of one era, as a probe sees it. */
export interface Server {
  connection: Connection;
  /** That of the connection. */
  ask: Connection["ask"];
  /** Closes the connection, and makes a new one on which nothing has been sent. */
  reconnect(): Promise<Connection>;
  /** For a second client, while the connection stays open. The probe must close it. */
  anotherClient(): Connector;
  era: Era;
  /** The agreed revision. Revisions compare as text. */
  version: string;
  /** The reply to initialize or server/discover. */
  greeting: Reply;
  capabilities: JsonObject;
  /** The versions that server/discover lists, if the server has it. */
  promisedVersions: Json[];
  /** Real tools that the user has asked to have called. */
  calls: ToolCall[];
}

/** A finding, a note on what was assumed or left out, or a row of the server's surface. */
export type Output = Finding | { note: string } | { list: string; summary: ListSummary };

/** Work that yields its output, and may return a value. */
export type Probing<Value = void> = AsyncGenerator<Output, Value, undefined>;

type Needs = Record<string, Probe>;

/** What each needed probe returned. Undefined if it does not apply, or if it ended the server. */
type Facts<Needed extends Needs> = {
  [Name in keyof Needed]?: Needed[Name] extends Probe<infer Fact> ? Fact : never;
};

export interface Probe<Fact = unknown, Needed extends Needs = Record<never, never>> {
  /** Finishes the sentence "The server exited on ...". Leave it out if the probe only looks. */
  sends?: string;
  /** The rule that a server breaks if this makes it exit. */
  crash?: Rule;

  // When it applies.
  era?: Era;
  transport?: "stdio" | "http";
  /** What the server must declare: "logging", "resources.subscribe". */
  capability?: string;
  /** The first revision that has its rule. */
  since?: string;
  /** Its findings count only if the server turns out to have no handshake. */
  unlessHandshake?: boolean;

  // When it runs.
  stage: (typeof STAGES)[number];
  /** Probes that run first, each only once. `run` gets what they return, under these names. */
  needs?: Needed;
  /** Probes of the same stage that run first. */
  after?: Probe[];

  run(server: Server & Facts<Needed>): Probing<Fact> | Generator<Output, Fact, undefined>;
}

/** Gives `run` the types of the facts that the probe needs. */
export function probe<Fact, Needed extends Needs = Record<never, never>>(
  definition: Probe<Fact, Needed>,
): Probe<Fact, Needed> {
  return definition;
}
