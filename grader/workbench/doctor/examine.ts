// Finds out which eras a server speaks, the way a client of both would, and examines it in each.

import { VERSIONS } from "../../engine/wire/json.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { Exam, type ExamOptions, isCrash, reportEnd } from "./exam.ts";
import { initialize, isModern } from "./handshake.ts";
import { type Link, outcome, type Reply, type Target } from "./link.ts";
import { explainRefusal, explainSilence, framingThatWorks, HEADERS_ONLY } from "./no-opening.ts";
import { visit } from "./visit.ts";
import { within } from "./waiting.ts";

/** How long a server has for server/discover before initialize is sent as well. */
const PROBE_MS = 2000;
const LATE_PROBE_MS = 200;

/** An opening request's reply, or else why the conversation ended. */
interface Attempt {
  reply?: Reply;
  end?: unknown;
}

export async function examine(target: Target, options: ExamOptions): Promise<Diagnosis> {
  const exam = new Exam(target, options);
  try {
    await examineEras(exam);
  } finally {
    await exam.close();
  }
  return exam.diagnosis();
}

async function examineEras(exam: Exam): Promise<void> {
  const link = await exam.connect("modern");
  const probing = attempt(link.ask("server/discover"));
  const early = await within(Math.min(PROBE_MS, link.timeout), probing);
  if (isModern(early?.reply)) return examineBoth(exam, link, early.reply);

  link.chart.era = "legacy";
  const opening = early?.end && link.stdio ? early : await attempt(initialize(link));
  const probe = early ?? (await within(LATE_PROBE_MS, probing));
  if (isModern(probe?.reply)) {
    // It was only slow to start, and has now heard both openings.
    exam.discard(link);
    const fresh = await exam.connect("modern");
    const { reply, end } = await attempt(fresh.ask("server/discover"));
    if (isModern(reply)) return examineBoth(exam, fresh, reply);
    return explain(fresh, { reply, end });
  }
  if (!opening.reply?.result) return retryWithoutProbe(exam, link, opening);
  judgeRefusedProbe(link, probe?.reply);
  await visit(exam, link, opening.reply);
}

async function examineBoth(exam: Exam, modern: Link, greeting: Reply): Promise<void> {
  await visit(exam, modern, greeting);
  const link = await exam.connect("legacy");
  const { reply, end } = await attempt(initialize(link));
  if (reply?.result) return visit(exam, link, reply);

  exam.notes.add(
    `It has no handshake, so clients of ${VERSIONS.legacy} and earlier cannot use it.`,
  );
  if (!reply) return reportEnd(link, end, "versions-not-named", "when it was sent initialize");
  if (!JSON.stringify(reply.error ?? "").includes(VERSIONS.modern)) {
    const message = `initialize got ${outcome(reply)}, with no word of ${VERSIONS.modern}. An older client has nothing to tell its user.`;
    link.chart.report("versions-not-named", message, reply);
  }
}

/** Perhaps it is the probe that this server cannot take. */
async function retryWithoutProbe(exam: Exam, probed: Link, opening: Attempt): Promise<void> {
  const isHopeless =
    probed.http || probed.stdio?.exit?.error || (opening.end && !isCrash(opening.end));
  if (isHopeless) return explain(probed, opening);
  const isSilent = opening.reply && !opening.reply.response;
  if (isSilent && !(await explainSilence(exam, probed))) return;

  const { latest } = probed.chart;
  const link = await exam.connect("legacy");
  const second = await attempt(initialize(link));
  if (!second.reply?.result) {
    exam.discard(probed);
    // A reader of headers may also die of a line.
    if (isCrash(second.end) && (await framingThatWorks(exam)) === "headers") {
      return link.chart.report("content-length-framing", HEADERS_ONLY, {
        exchange: link.chart.latest,
      });
    }
    return explain(link, second);
  }
  const rule = "exit-on-discover-probe";
  if (opening.end)
    reportEnd(probed, opening.end, rule, "when its first request was server/discover", latest);
  else
    probed.chart.report(rule, "After server/discover, initialize fails. On its own it works.", {
      exchange: probed.chart.since(0),
    });
  await visit(exam, link, second.reply);
}

async function explain(link: Link, { reply, end }: Attempt): Promise<void> {
  try {
    if (!reply) throw end;
    await explainRefusal(link, reply);
  } catch (error) {
    reportEnd(link, error, "no-opening", "before it answered");
  }
}

function judgeRefusedProbe({ chart }: Link, reply?: Reply): void {
  const exchange = reply?.exchange ?? chart.since(0, 1);
  if (!reply?.response && !reply?.http) {
    const message =
      "server/discover got no response, so a client of both eras has to wait before it falls back. Answer -32601.";
    chart.report("probe-mishandled", message, { exchange });
  } else if (reply.error?.code === -32603 || (reply.http?.status ?? 0) >= 500) {
    const message = `A request of ${VERSIONS.modern} got ${outcome(reply)}, as if the server had broken. Refuse it plainly, under its own id.`;
    chart.report("probe-mishandled", message, { exchange });
  }
}

function attempt(asking: Promise<Reply>): Promise<Attempt> {
  return asking.then(
    (reply) => ({ reply }),
    (end) => ({ end }),
  );
}
