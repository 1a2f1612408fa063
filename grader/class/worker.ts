// A process that grades one lab of one student at a time. There is one for each core.

import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import type { Check, Lab } from "../engine/course/lab.ts";
import { overlay } from "../engine/pick/code.ts";
import { referenceCode, skeletonCode } from "../engine/pick/sources.ts";
import { withoutPassingTranscripts } from "../engine/report/terminal.ts";
import { openConfined } from "../engine/run/confine/jail.ts";
import type { Jail } from "../engine/run/confine/ways.ts";
import type { Sandbox } from "../engine/run/sandbox.ts";
import { SpareSandboxes } from "../engine/run/spares.ts";
import { attempt, type GradeOptions } from "../engine/score/attempt.ts";
import { gradeLab } from "../engine/score/grade.ts";
import { isFull, type LabResult } from "../engine/score/result.ts";
import { asCode } from "./graded.ts";
import type { FileText } from "./intake/versions.ts";
import { withPrivateChecks } from "./private-checks.ts";
import { Records } from "./records.ts";

export interface WorkerSetup {
  seed: number;
  jail: Jail;
  outFolder: string;
  scripts: Record<string, string>;
  /** Absent: every check runs, however many have hung. */
  hangLimit?: number;
}

export interface Job {
  lab: string;
  files: [string, FileText][];
  /** The name under which to file the result. */
  record: string;
  isRetry: boolean;
}

/** "working" shows only that the worker is not stuck. */
export type WorkerMessage = { working: true } | { awaitsRetry: boolean } | { fault: string };

export function work(): void {
  const tell = (message: WorkerMessage) => process.send?.(message);
  const fault = (error: Error) => tell({ fault: [error, error?.cause].filter(Boolean).join(" ") });
  process.on("disconnect", () => process.exit());
  process.removeAllListeners("uncaughtException").on("uncaughtException", fault);
  process.once("message", (setup: WorkerSetup) => {
    const gradeJob = jobGrader(setup, () => tell({ working: true }));
    process.on("message", (job: Job) => gradeJob(job).then(tell, fault));
  });
  tell({ working: true });
}

function jobGrader(setup: WorkerSetup, sendHeartbeat: () => void) {
  const { seed, jail, outFolder, scripts, hangLimit = Number.POSITIVE_INFINITY } = setup;
  const skeleton = skeletonCode();
  const { labs: labRecords } = new Records(outFolder);
  const spares = new SpareSandboxes(() => openConfined(jail));
  spares.fill(1);

  function openSandbox(): Promise<Sandbox> {
    sendHeartbeat();
    const taken = spares.take();
    // The next one starts up during the pauses in this one's conversation.
    spares.fill(1);
    return taken;
  }

  return async ({ lab: id, files, record, isRetry }: Job): Promise<WorkerMessage> => {
    const lab = withPrivateChecks(await loadLab<Tester>(id), scripts[id]);
    const graded = await gradeLab(lab, overlay(skeleton, asCode(files)), {
      ...{ seed, hangLimit, openSandbox },
      // Private checks are not type-checked, and code that means harm can forge a harness's answers.
      // So a check that works on the reference, and cannot read this code's answer, is failed.
      isStudentsFault: async (check, error) =>
        error instanceof TypeError && (await passesOnReference(lab, check, { seed, openSandbox })),
    });
    const first = isRetry ? labRecords.find(record)?.result : undefined;
    const result = first && first.score > graded.score ? first : withoutPassingTranscripts(graded);
    const awaitsRetry = !isRetry && !isFull(result) && mayHaveHungFromLoad(graded);
    labRecords.put(record, { result, awaitsRetry });
    return { awaitsRetry };
  };
}

function mayHaveHungFromLoad({ hung, checks }: LabResult): boolean {
  const hangs = checks.filter((check) => check.hung);
  // With none here, it hung on the other version of the earlier labs.
  return hung === true && (hangs.length === 0 || hangs.some(({ isBusy }) => !isBusy));
}

async function passesOnReference(
  lab: Lab<Tester>,
  { id }: Check,
  options: GradeOptions,
): Promise<boolean> {
  const outcomes = await attempt(lab, referenceCode(), { ...options, only: [id] });
  return outcomes.get(id)?.status !== "fail";
}
