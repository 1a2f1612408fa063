// The state of one examination: its connections, and what has been found on them.

import { Failure } from "../../engine/converse/failure.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { MAX_MESSAGES } from "../../engine/converse/wire.ts";
import type { Era, Json } from "../../engine/wire/json.ts";
import { Halt } from "./chart.ts";
import {
  condense,
  DIAGNOSIS_FORMAT,
  type Diagnosis,
  type Finding,
  type Surface,
} from "./diagnosis.ts";
import { Link, type Target } from "./link.ts";
import type { RuleId } from "./rules/all.ts";

export interface ExamOptions {
  /** How long to wait for one answer, in milliseconds. */
  timeout: number;
  /** Real tools that the user has asked to have called. */
  calls: { name: string; arguments: Json }[];
}

const STDERR_LINES = 6;

export class Exam {
  readonly target: Target;
  readonly options: ExamOptions;
  readonly surfaces: Surface[] = [];
  readonly notes = new Set<string>();
  /** Mistakes only if the server turns out to have no handshake. */
  readonly ifModernOnly: Finding[] = [];
  /** The versions that server/discover lists. */
  readonly promisedVersions: unknown[] = [];
  private readonly links = new Set<Link>();
  private current?: Link;

  constructor(target: Target, options: ExamOptions) {
    this.target = target;
    this.options = options;
  }

  /** Closes the last connection first: two copies of a server might fight over a port or a file. */
  async connect(era: Era): Promise<Link> {
    await this.close();
    this.current = await Link.open(this.target, era, this.options.timeout);
    this.links.add(this.current);
    return this.current;
  }

  /** Forgets what happened on a connection. */
  discard(link: Link): void {
    this.links.delete(link);
  }

  async close(): Promise<void> {
    await this.current?.close();
    this.current = undefined;
  }

  diagnosis(): Diagnosis {
    const findings = [...this.links].flatMap(({ chart }) => chart.findings());
    const hasHandshake = [...this.links].some((link) => link.hasShakenHands);
    return {
      format: DIAGNOSIS_FORMAT,
      surfaces: this.surfaces,
      findings: condense(hasHandshake ? findings : [...findings, ...this.ifModernOnly]),
      notes: [...this.notes],
    };
  }
}

/** Whether the server's process or listener went away, as opposed to hanging or babbling. */
export function isCrash(error: unknown): boolean {
  return error instanceof Halt
    ? error.rule === "unreachable"
    : error instanceof Failure && !error.details.hung;
}

/** Reports why a conversation ended early. An end of the process is charged to `rule`. */
export function reportEnd(
  link: Link,
  error: unknown,
  rule: RuleId,
  when: string,
  exchange = link.chart.latest,
): void {
  const { chart, stdio } = link;
  if (error instanceof Halt) {
    const isCaused = isCrash(error) && rule !== "no-opening";
    chart.report(
      isCaused ? rule : error.rule,
      isCaused ? `The server went away ${when}. ${error.message}` : error.message,
      { exchange },
    );
  } else if (!(error instanceof Failure)) {
    throw error;
  } else if (error.details.hung) {
    chart.report("flood", `The server floods the wire: over ${MAX_MESSAGES} lines or messages.`, {
      exchange,
    });
  } else if (stdio?.exit?.error) {
    chart.report(rule, `The server could not be started: ${stdio.exit.error}.`);
  } else {
    const how = stdio?.exit?.signal
      ? `was ended by ${stdio.exit.signal}`
      : `exited with status ${stdio?.exit?.status}`;
    chart.report(rule, `The server ${how} ${when}.`, {
      exchange: [...exchange, ...stderrNotes(link)],
    });
  }
}

/** The last of its stderr, without the frames of a stack trace. */
export function stderrNotes({ stdio }: Link): Entry[] {
  const lines = stdio?.stderr.split(/\r?\n/).filter((line) => line.trim() && !/^\s+at /.test(line));
  return (lines ?? [])
    .slice(-STDERR_LINES)
    .map((line) => ({ from: "note", text: `stderr: ${line}` }));
}
