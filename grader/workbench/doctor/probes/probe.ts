import type { Era, Json } from "../../../engine/wire/json.ts";
import type { Evidence } from "../chart.ts";
import type { Surface } from "../diagnosis.ts";
import type { Exam } from "../exam.ts";
import { type AskOptions, isLocked, type Link, outcome, type Reply } from "../link.ts";
import type { RuleId } from "../rules/all.ts";

/** The name of a tool, prompt or method that no server has. */
export const MADE_UP = "mcplab_doctor_no_such_thing";

export interface Probe {
  /** Finishes the sentence "The server exited on ...". */
  sends: string;
  /** The era, the transport or both that it is limited to. */
  only?: (Era | "stdio" | "http")[];
  /** The rule that a server breaks if this kills it. */
  crash?: RuleId;
  run(v: Visit): Promise<unknown>;
}

/** A server that has taken the opening of one era. */
export class Visit {
  readonly exam: Exam;
  readonly era: Era;
  readonly greeting: Reply;
  readonly surface: Surface;
  readonly capabilities: Json;
  /** The items of each list that was served, by the key of its result. */
  readonly items: Record<string, Json[] | undefined> = {};
  /** Replaced when the server has to be started again. */
  link: Link;

  // What one probe leaves for a later one.
  /** A stream is open on which the server can announce changes. */
  isListening = false;
  stopListening?: () => unknown;
  slowest = { took: 0, method: "", params: {} };
  negotiatesWell = false;
  servedUnsupported?: Reply;

  constructor(exam: Exam, link: Link, greeting: Reply, surface: Surface) {
    this.exam = exam;
    this.link = link;
    this.era = link.chart.era;
    this.greeting = greeting;
    this.surface = surface;
    this.capabilities = greeting.result.capabilities ?? {};
  }

  /** Whether the agreed revision has a rule that came with this one. */
  speaks(revision: string): boolean {
    return this.surface.protocolVersion >= revision;
  }

  report(rule: RuleId, message: string, evidence?: Evidence): void {
    this.link.chart.report(rule, message, evidence);
  }

  /** A request that the server is known to answer. */
  beat(options?: AskOptions): Promise<Reply> {
    return this.link.ask(this.link.heartbeat, {}, options);
  }

  /** Whether a response came. If not, that is reported, and the server must show that it lives. */
  async answered(reply: Reply, what: string = reply.method): Promise<boolean> {
    if (isLocked(reply)) {
      this.exam.notes.add(`${reply.method} was not examined: it needs a token that allows it.`);
      return false;
    }
    if (reply.response) return true;
    this.report("unanswered", `${what} got ${outcome(reply)}.`, reply);
    await this.link.catchUp();
    return false;
  }

  /** `what` starts a sentence: "An unknown prompt". */
  async expectError(rule: RuleId, code: number, what: string, reply: Reply): Promise<boolean> {
    if (!(await this.answered(reply, what))) return false;
    if (reply.error?.code === code) return true;
    this.report(rule, `${what} got ${outcome(reply)}, not the error ${code}.`, reply);
    return false;
  }

  /** For the errors whose HTTP status revision 2026-07-28 fixes. */
  expectStatus(status: number, what: string, reply: Reply): void {
    if (this.era !== "modern" || !reply.http || reply.http.status === status) return;
    this.report(
      "error-status",
      `${what} got the status ${reply.http.status}, not ${status}.`,
      reply,
    );
  }
}
