import { type Context, Hono } from "hono";
import type { Tester } from "../../engine/converse/tester.ts";
import { labNames, loadLab } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import type { Lab } from "../../engine/course/lab.ts";
import { displayPath } from "../../engine/course/paths.ts";
import { workspaceCode } from "../../engine/pick/sources.ts";
import { resetLab, restoreLab } from "../../learn/backups.ts";
import { differencesFromReference } from "../../learn/differences.ts";
import { hintsFor } from "../../learn/hints.ts";
import { progress } from "../../learn/progress.ts";
import { fingerprint } from "../../learn/verdicts.ts";
import type { LiveResults } from "../live.ts";
import { send } from "../pages/frame.ts";
import { checksAddress, labPage } from "../pages/lab.ts";
import { solutionPage, spoilerPage } from "../pages/solution.ts";

type LabHandler = (c: Context, lab: Lab<Tester>) => Response;

export function labRoutes(live: LiveResults): Hono {
  /** What a reset or a restore did, by lab. It is shown until the code changes again. */
  const notices = new Map<string, { text: string; about: string }>();
  const stamp = (lab: Lab) => fingerprint(lab, workspaceCode());

  const show: LabHandler = (c, lab) => {
    const notice = notices.get(lab.id);
    if (notice && notice.about !== stamp(lab)) notices.delete(lab.id);
    return send(c, labPage(c.var.course, lab, live.stateOf(lab), notices.get(lab.id)?.text));
  };

  const solution: LabHandler = (c, lab) => {
    const files = differencesFromReference(lab, workspaceCode());
    const mayShow = c.req.query("anyway") || progress.read().labs[lab.id]?.passed;
    return send(c, mayShow ? solutionPage(lab, files) : spoilerPage(lab));
  };

  const action = (act: (lab: Lab<Tester>) => string | undefined) =>
    withLab((c, lab) => {
      const text = act(lab);
      if (text) notices.set(lab.id, { text, about: stamp(lab) });
      return c.redirect(checksAddress(lab), 303);
    });

  function hint(lab: Lab<Tester>): undefined {
    const { verdict } = live.stateOf(lab);
    if (verdict) hintsFor(lab, verdict.result, true);
  }

  return new Hono()
    .get("/:folder/README.md", withLab(show))
    .get("/:folder/solution", withLab(solution))
    .post("/:folder/hint", action(hint))
    .post(
      "/:folder/grade",
      action((lab) => void live.workOn(lab.id)),
    )
    .post("/:folder/reset", action(reset))
    .post("/:folder/restore", action(restore));
}

function withLab(handle: LabHandler): (c: Context) => Promise<Response> {
  return async (c) => {
    const name = labNames().find(({ folder }) => folder === c.req.param("folder"));
    return name ? handle(c, await loadLab<Tester>(name.id)) : c.notFound();
  };
}

function reset(lab: Lab): string {
  const backup = resetLab(lab);
  const where = backup ? `Your work is in ${displayPath(backup)}` : "There was no work to keep.";
  return `${lab.folder} is a skeleton again. ${where}`;
}

function restore(lab: Lab): string {
  try {
    const { restored, backup } = restoreLab(lab);
    const replaced = backup ? ` What it replaced is in ${displayPath(backup)}` : "";
    return `${lab.folder} is back as it was in ${displayPath(restored)}.${replaced}`;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}
