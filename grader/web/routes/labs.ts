import { type Context, Hono } from "hono";
import type { Tester } from "../../engine/converse/tester.ts";
import { labNames, loadLab, missingLabs, unreleasedLabs } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { notOutYet } from "../../engine/course/handout.ts";
import type { Lab, LabName } from "../../engine/course/lab.ts";
import { codeOf } from "../../engine/pick/code.ts";
import { codeHash } from "../../engine/pick/fingerprint.ts";
import { workspaceCode } from "../../engine/pick/sources.ts";
import { differencesFromReference } from "../../learn/differences.ts";
import { hintsFor } from "../../learn/hints.ts";
import { progress } from "../../learn/progress.ts";
import { type ResetResult, resetLab, restoreLab } from "../../learn/reset.ts";
import type { LiveResults } from "../live.ts";
import { problemPage, send } from "../pages/frame.ts";
import { checksAddress, labPage } from "../pages/lab.ts";
import { labsPage } from "../pages/labs.ts";
import { solutionPage, spoilerPage } from "../pages/solution.ts";
import { field } from "./form.ts";

type Handler<Found> = (c: Context, lab: Found) => Response | Promise<Response>;
type LabHandler = Handler<Lab<Tester>>;

export function labRoutes(live: LiveResults): Hono {
  /** What a reset or a restore did, by lab. It is shown until the code changes again. */
  const notices = new Map<string, { text: string; about: string }>();
  const workHash = (lab: LabName) => codeHash(codeOf(workspaceCode(), [lab]));

  function noticeOf(lab: LabName): string | undefined {
    const notice = notices.get(lab.id);
    if (notice && notice.about !== workHash(lab)) notices.delete(lab.id);
    return notices.get(lab.id)?.text;
  }

  /** A repeated request changes nothing, and must not hide what the first one did. */
  function report(c: Context, lab: LabName, { changed, message }: ResetResult): Response {
    if (changed || !noticeOf(lab)) notices.set(lab.id, { text: message, about: workHash(lab) });
    return toChecks(c, lab);
  }

  const show: LabHandler = (c, lab) =>
    send(c, labPage(c.var.course, lab, live.stateOf(lab), noticeOf(lab)));

  const solution: LabHandler = (c, lab) => {
    const files = differencesFromReference(lab, workspaceCode());
    const mayShow = c.req.query("anyway") || progress.read().labs[lab.id]?.passed;
    return send(c, mayShow ? solutionPage(lab, files) : spoilerPage(lab));
  };

  const hint: LabHandler = (c, lab) => {
    const { verdict } = live.stateOf(lab);
    if (verdict) hintsFor(lab, verdict.result, true);
    return toChecks(c, lab);
  };

  const grade: LabHandler = (c, lab) => {
    live.workOn(lab.id);
    return toChecks(c, lab);
  };

  const reset: Handler<LabName> = (c, lab) => report(c, lab, resetLab(lab));

  // "The newest" would be another backup by the time of a second click.
  const restore: Handler<LabName> = async (c, lab) => {
    const number = await field(c, "backup");
    if (!/^\d+$/.test(number)) throw new UsageError("Choose a backup on the lab's page.");
    return report(c, lab, restoreLab(lab, Number(number)));
  };

  return new Hono()
    .get("/", (c) => send(c, labsPage(c.var.course)))
    .get("/:folder/README.md", withLab(show))
    .get("/:folder/solution", withLab(solution))
    .post("/:folder/hint", withLab(hint))
    .post("/:folder/grade", withLab(grade))
    .post("/:folder/reset", withLabName(reset))
    .post("/:folder/restore", withLabName(restore));
}

function toChecks(c: Context, lab: LabName): Response {
  return c.redirect(checksAddress(lab), 303);
}

function withLabName(handle: Handler<LabName>): (c: Context) => Promise<Response> {
  return async (c) => {
    const isWanted = ({ folder }: LabName) => folder === c.req.param("folder");
    const name = labNames().find(isWanted) ?? missingLabs().find(isWanted);
    if (name) return handle(c, name);
    const later = unreleasedLabs().find(isWanted);
    if (!later) return c.notFound();
    return send(c, problemPage("Not out yet", notOutYet(`Lab ${later.folder}`)), 404);
  };
}

function withLab(handle: LabHandler): (c: Context) => Promise<Response> {
  return withLabName(async (c, { id }) => handle(c, await loadLab<Tester>(id)));
}
