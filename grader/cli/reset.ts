import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import { displayPath } from "../engine/course/paths.ts";
import { resetLab, restoreLab } from "../learn/backups.ts";
import { currentVerdict } from "../learn/verdicts.ts";

export async function reset(name: string, { undo }: { undo?: boolean }): Promise<void> {
  const lab = await loadLab<Tester>(name);
  if (undo) {
    const { restored, backup } = restoreLab(lab);
    console.log(`${lab.folder} is back as it was in ${displayPath(restored)}`);
    if (backup) console.log(`What it replaced is in ${displayPath(backup)}`);
  } else {
    const backup = resetLab(lab);
    console.log(`${lab.folder} is a skeleton again.`);
    if (backup)
      console.log(
        `Your work is in ${displayPath(backup)}\nTo bring it back: node mcplab reset ${lab.id} --undo`,
      );
  }
  // So that the stored score is that of the files as they are now.
  await currentVerdict(lab);
}
