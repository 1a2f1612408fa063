// The grader's end of harness.ts: it plays the mail service, the web page and each user's client.

import {
  deferred,
  ELICITS_BOTH,
  type Era,
  type Json,
  modernMeta,
  type Received,
  show,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { Client, type Letter } from "./client.ts";
import type * as Harness from "./harness.ts";

export const LIFETIME_MS = 30 * 60_000;
export const PAGE = "https://mail.example.com/connect";

/** One look-up or one message that the student's code has started. */
export interface Job {
  details: Json;
  /** Its signal has fired. */
  isStopped: boolean;
  finish(): Promise<unknown>;
  fail(): Promise<unknown>;
}

const isMessage = (details: Json) => details?.lookUp === undefined;

type Remote = Received<ReturnType<typeof Harness.start>>;

export async function startMailer(t: Tester) {
  const jobs: Job[] = [];
  const saved: { user: Json; password: Json }[] = [];
  /** The addresses that do not exist. */
  const unknown = new Set<unknown>();
  let arrival = deferred();
  let isHolding = false;
  let taken = 0;

  const remote: Remote = await t.harness<typeof Harness>({ fresh: true }).start(PAGE, {
    started(id, details) {
      const what = isMessage(details)
        ? `send(${show(details)})`
        : `lookUp(${show(details?.lookUp)})`;
      t.note(`mail.${what} starts`);
      const finish = () => remote.finishJob(Number(id), !unknown.has(details?.lookUp));
      jobs.push({
        details,
        isStopped: false,
        finish() {
          t.note(`mail.${what} finishes`);
          return finish();
        },
        fail() {
          t.note(`mail.${what} fails`);
          return remote.failJob(Number(id));
        },
      });
      arrival.put();
      if (!isHolding) finish().catch(t.abort);
    },
    stopped(id) {
      const job = jobs[Number(id)];
      if (job) job.isStopped = true;
    },
    saved(user, password) {
      t.note(`mail.savePassword(${show(user)}, ${show(password)})`);
      saved.push({ user, password });
    },
  });

  /** The user of every connection that names no other. */
  const owner = t.random.name();
  let connections = 0;
  return {
    remote,
    owner,
    jobs,
    unknown,

    async connect(era: Era, user = owner, capabilities: object = ELICITS_BOTH): Promise<Client> {
      const who = user === owner ? "client" : "other user's client";
      const wire = t.wire("server", { name: `${who} ${++connections}, ${VERSIONS[era]}` });
      const { deliver, close } = await remote.connect(user, wire.receive);
      t.cleanUp(close);
      // On real stdio, whatever the code prints would land between the messages.
      t.onStdout = (text) => text.trimEnd().split("\n").forEach(wire.receive);
      wire.connect(deliver);
      // A client of 2026-07-28 need not ask server/discover first.
      if (era === "modern") wire.meta = modernMeta(capabilities);
      const greeting = era === "legacy" ? await wire.open(era, capabilities) : {};
      return new Client(t, { wire, era, greeting, user, close });
    },

    /** From now on, a job lasts until the check finishes it. */
    hold(holds = true): void {
      isHolding = holds;
      taken = jobs.length;
    },

    /** The next job since `hold`. `what` is like "the second look-up". */
    async nextJob(what: string): Promise<Job> {
      for (;;) {
        const job = jobs[taken];
        if (job) {
          taken++;
          return job;
        }
        arrival = deferred();
        await t.until(arrival.value, `${what} to start`);
      }
    },

    /** Fails if a job has started since the last `nextJob`. */
    async mustRest(message: string): Promise<void> {
      await t.settle();
      t.assert(jobs.length === taken, message);
    },

    /** Fails unless just these drafts have been sent so far. `when` is like "After the decline". */
    async mustHaveSent(when: string, ...drafts: Letter[]): Promise<void> {
      await t.settle();
      const sent = jobs.map(({ details }) => details).filter(isMessage);
      const wanted = drafts.flatMap(({ from, recipients, text }) =>
        recipients.map((to) => ({ from, to, text })),
      );
      const count = `${when}, ${wanted.length} messages should have been sent, but your server sent ${sent.length}.`;
      t.assert(sent.length === wanted.length, count);
      t.match(sent, wanted, `${when}, the list of messages sent`);
    },

    async pass(ms: number): Promise<void> {
      t.note(`mail.now() moves on by ${ms === LIFETIME_MS ? "30 minutes" : `${ms} ms`}`);
      await remote.advance(ms);
    },

    async setPaused(isPaused: boolean): Promise<void> {
      t.note(`the operator ${isPaused ? "pauses" : "resumes"} sending`);
      await remote.setPaused(isPaused);
      await t.settle();
    },

    /** The page's form is sent, and the password must be saved for the visitor. */
    async mustSave(ticket: string, visitor: string, password = t.random.text()): Promise<void> {
      const { answer, added } = await submit(ticket, visitor, password);
      const what = "The link's own user opens it in time. What submitPassword then";
      t.match(added, [{ user: visitor, password }], `${what} saved`);
      t.match(answer, true, `${what} returned`);
    },

    /** `why` is like "The link has expired". */
    async mustNotSave(ticket: string, visitor: string | undefined, why: string): Promise<void> {
      const { answer, added } = await submit(ticket, visitor, t.random.text());
      t.assert(added.length === 0, `${why}, yet submitPassword saved the password.`);
      t.assert(!answer, `${why}, so submitPassword should return false. It gave ${show(answer)}.`);
    },
  };

  async function submit(ticket: string, visitor: string | undefined, password: string) {
    t.note(`submitPassword(${show({ ticket, visitor, password }, 200)})`);
    const before = saved.length;
    const answer = await remote.submitPassword({ ticket, visitor, password });
    await t.settle();
    return { answer, added: saved.slice(before) };
  }
}

export type Mailer = Awaited<ReturnType<typeof startMailer>>;

type Converse = (t: Tester, client: Client, mailer: Mailer) => Promise<unknown>;

/** A check's `run`: the conversation with a new mailer in each era. It needs just these TODOs. */
export function inEras(eras: Era[], todos: string[], converse: Converse) {
  return async (t: Tester): Promise<void> => {
    t.relevantTodos = todos;
    for (const era of eras) {
      const mailer = await startMailer(t);
      await converse(t, await mailer.connect(era), mailer);
    }
  };
}

export const BOTH: Era[] = ["legacy", "modern"];
/** For a finer point of something that another check tries in both eras. */
export const [LEGACY, MODERN]: [Era[], Era[]] = [["legacy"], ["modern"]];
