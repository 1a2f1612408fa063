import type { Tester } from "../engine/converse/tester.ts";
import { findLabOrMissing, loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { LabName } from "../engine/course/lab.ts";
import { displayPath } from "../engine/course/paths.ts";
import { color, plain } from "../engine/report/text.ts";
import { backupsOf, describeBackups } from "../learn/backups.ts";
import { forgetScore } from "../learn/progress.ts";
import { resetLab, restoreLab } from "../learn/reset.ts";
import { currentVerdict } from "../learn/verdicts.ts";

interface ResetOptions {
  /** A backup's number, or true for the newest. */
  undo?: number | true;
  list?: boolean;
}

export async function reset(name: string, { undo, list }: ResetOptions): Promise<void> {
  const lab = findLabOrMissing(name);
  if (list) return printBackups(lab);

  const { backup, message } =
    undo === undefined ? resetLab(lab) : restoreLab(lab, undo === true ? undefined : undo);
  console.log(message);
  if (backupsOf(lab).length > 1) printBackups(lab);
  else if (backup) console.log(`To bring it back: node mcplab reset ${lab.id} --undo`);

  // So that the stored score is that of the files as they are now.
  try {
    await currentVerdict(await loadLab<Tester>(lab.id));
  } catch (error) {
    // Checks that have only now come back are not part of this process.
    if (!(error instanceof UsageError)) throw error;
    forgetScore(lab.id);
  }
}

function printBackups(lab: LabName): void {
  const rows = describeBackups(lab).map((backup) => {
    const number = backup.isComplete ? String(backup.number) : "-";
    const path = color.dim(plain(displayPath(backup.path)));
    return `${color.bold(number.padStart(3))}  ${backup.description}\n     ${path}`;
  });
  const help = `To bring one back: node mcplab reset ${lab.id} --undo NUMBER`;
  if (rows.length === 0) console.log(`There is no backup of ${lab.folder}.`);
  else console.log([`Backups of ${lab.folder}:`, ...rows, help].join("\n"));
}
