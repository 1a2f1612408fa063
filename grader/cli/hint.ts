import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import { hasReference } from "../engine/pick/sources.ts";
import { checkLine } from "../engine/report/failure.ts";
import { hintLines } from "../engine/report/hints.ts";
import { paragraphs } from "../engine/report/terminal.ts";
import { color, plain, wrap } from "../engine/report/text.ts";
import { hintsFor } from "../learn/hints.ts";
import { currentLabId } from "../learn/next-step.ts";
import { currentVerdict } from "../learn/verdicts.ts";

export async function hint(name?: string): Promise<void> {
  const lab = await loadLab<Tester>(name ?? (await currentLabId()));
  const hints = hintsFor(lab, (await currentVerdict(lab)).result, true);
  const solution = hasReference(lab) && `node mcplab solution ${lab.id}`;
  if (!hints) {
    console.log(`Nothing fails in ${lab.folder}.${solution ? ` Compare notes: ${solution}` : ""}`);
    return;
  }
  const { check, steps, hasMore } = hints;
  const where = check.location ? ` (${check.location})` : "";
  const further = hasMore
    ? "Ask again for the next step."
    : `Still stuck? node mcplab trace ${lab.id}${solution ? `, or ${solution}` : ""}`;
  console.log(
    paragraphs([
      [checkLine(check), ...wrap(plain(`${check.message}${where}`), 2)],
      hintLines(steps),
      [color.dim(further)],
    ]),
  );
}
