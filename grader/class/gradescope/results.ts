// Gradescope's results.json.

import { stripVTControlCharacters } from "node:util";
import { failureLines } from "../../engine/report/failure.ts";
import { caveats } from "../../engine/report/terminal.ts";
import { fraction, plain } from "../../engine/report/text.ts";
import type { CheckResult, LabResult } from "../../engine/score/result.ts";
import { rounded } from "../csv.ts";
import { gradeOutOf, pointsPossible } from "../out/rows.ts";
import type { ClassRun, StudentResult } from "../result.ts";
import { weightsOf } from "../weights.ts";
import { withoutPrivateConversation, withoutReference } from "../withheld.ts";

/** Students may submit again and again, and must not be able to probe what is private. */
const PRIVATE = "after_published";

export function gradescopeResults(run: ClassRun, student: StudentResult): object {
  const points = pointsPossible(run);
  const { labs, final = { score: 0, max: 1 } } = student;
  const shares = weightsOf(run, labs);
  const worth = (share = 0, part = 0, whole = 0) =>
    whole ? rounded((points * share * part) / whole) : 0;

  const checks = labs.flatMap((lab, at) => {
    const isPrivate = (id = "") => run.labs[at]?.privateChecks.includes(id);
    return withoutReference(lab).checks.flatMap((check, position) => {
      const test = {
        name: `${lab.folder}: ${check.title}`,
        number: `${at + 1}.${position + 1}`,
        score: worth(shares.labs[at], check.score, lab.max),
        max_score: worth(shares.labs[at], check.max, lab.max),
        status: check.status === "fail" ? "failed" : "passed",
        output: outputOf(lab, check),
        tags: [check.category],
        visibility: isPrivate(check.id) ? PRIVATE : "visible",
      };
      if (!isPrivate(check.seenIn)) return test;
      const details = { name: `${test.name} (in a private check)`, score: 0, max_score: 0 };
      return [
        { ...test, output: outputOf(lab, withoutPrivateConversation(check)) },
        { ...test, ...details, number: `${test.number}.1`, visibility: PRIVATE },
      ];
    });
  });
  const assessment = {
    name: "Final assessment",
    score: worth(shares.final, final.score, final.max),
    max_score: worth(shares.final, 1, 1),
    output: student.final ? `${fraction(final)} questions` : "No answers were scored.",
    visibility: PRIVATE,
  };
  const reproduce = `node mcplab check ${labs.map(({ id }) => id).join(" ")} --seed ${run.seed}`;
  return {
    score: gradeOutOf(points, student),
    output: text([
      ...student.notes.map(plain),
      ...labs.flatMap((lab) => caveats(lab).map((line) => `${lab.folder}:${line}`)),
      `To see the same on your machine: ${reproduce}`,
    ]),
    // The default would render a student's text as HTML.
    output_format: "text",
    test_output_format: "text",
    test_name_format: "text",
    stdout_visibility: "hidden",
    extra_data: { seed: run.seed, status: student.status, confinement: run.confinement },
    tests: [...checks, ...(run.finalWeight ? [assessment] : [])],
  };
}

function outputOf(lab: LabResult, check: CheckResult): string {
  return text(
    check.status === "fail" ? failureLines(lab, check).slice(1) : [plain(check.message ?? "")],
  );
}

function text(lines: string[]): string {
  return stripVTControlCharacters(lines.join("\n"));
}
