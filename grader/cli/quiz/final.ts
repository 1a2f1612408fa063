import { displayPath } from "../../engine/course/paths.ts";
import { color, plain } from "../../engine/report/text.ts";
import {
  type Final,
  readFinalProgress,
  saveFinalAnswer,
  scoreFinalFile,
} from "../../quiz/index.ts";
import type { Prompter } from "./prompter.ts";
import { print, prose, questionLines, reportLines } from "./screens.ts";

/** Asks what is still open, saving as it goes. Nothing is judged until every answer is in. */
export async function takeFinal(
  final: Final,
  file: string,
  again: boolean,
  prompter: Prompter,
): Promise<void> {
  const shown = displayPath(file);
  const before = readFinalProgress(file, final);
  const asked = again ? final.questions : before.open;
  if (before.notice) print(prose(before.notice).map(color.yellow));
  if (asked.length > 0) {
    const saving = `Each answer is saved in ${shown}, so you can stop and come back.`;
    const counting =
      before.firstAttempt && again
        ? " Your first attempt is kept, and is the one that counts."
        : "";
    const ending =
      final.keyed && !before.firstAttempt ? " The attempt ends with the last open question." : "";
    print(
      prose(`The final assessment. ${saving}${counting}${ending} s skips a question, q quits.`),
    );
  }

  for (const question of asked) {
    const number = final.questions.indexOf(question) + 1;
    const lines = questionLines(question, `Question ${number} of ${final.questions.length}`);
    const earlier = before.answers[question.id];
    if (earlier) lines.push(`You answered ${plain(earlier)}. s keeps that.`);
    console.log(lines.join("\n"));
    const answer = await prompter.answer(question);
    if (answer === "quit") break;
    if (answer !== "skip") saveFinalAnswer(file, final, question.id, answer, { again });
  }

  const { open, firstAttempt } = readFinalProgress(file, final);
  const retake = `To ${firstAttempt ? "try again, for practice" : "change answers"}: \`node mcplab quiz final --again\``;
  if (open.length > 0) {
    print(
      prose(
        `${open.length} of ${final.questions.length} to go. Go on with \`node mcplab quiz final\`.`,
      ),
    );
  } else if (final.keyed) {
    const explain = `To see why: \`node mcplab quiz --answers ${shown} --explain\``;
    print(reportLines(scoreFinalFile(file, final, "latest")));
    print(prose(`${explain}\n${retake}`));
  } else {
    print(prose(`All answered. Hand in ${shown} with your labs to have it scored.\n${retake}`));
  }
}
