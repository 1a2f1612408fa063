import { displayPath } from "../../engine/course/paths.ts";
import { plain } from "../../engine/report/text.ts";
import {
  type Final,
  type QuestionView,
  readAnswer,
  readFinalAnswers,
  saveFinalAnswer,
  scoreAnswers,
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
  const saved = readFinalAnswers(file, final);
  const asked = again ? final.questions : stillOpen(final, saved);
  if (asked.length > 0) {
    const rules = `Each answer is saved in ${shown}, so you can stop and come back.`;
    print(prose(`The final assessment. ${rules} s skips a question, q quits.`));
  }

  for (const question of asked) {
    const number = final.questions.indexOf(question) + 1;
    const lines = questionLines(question, `Question ${number} of ${final.questions.length}`);
    const earlier = saved[question.id];
    if (earlier) lines.push(`You answered ${plain(earlier)}. s keeps that.`);
    console.log(lines.join("\n"));
    const answer = await prompter.answer(question);
    if (answer === "quit") break;
    if (answer !== "skip") saveFinalAnswer(file, final, question.id, answer);
  }

  const answers = readFinalAnswers(file, final);
  const open = stillOpen(final, answers).length;
  const change = "To change answers: `node mcplab quiz final --again`";
  if (open > 0) {
    print(
      prose(`${open} of ${final.questions.length} to go. Go on with \`node mcplab quiz final\`.`),
    );
  } else if (final.keyed) {
    const explain = `To see why: \`node mcplab quiz --answers ${shown} --explain\``;
    print(reportLines(scoreAnswers(final.keyed, answers, final.topics)));
    print(prose(`${explain}\n${change}`));
  } else {
    print(prose(`All answered. Hand in ${shown} with your labs to have it scored.\n${change}`));
  }
}

function stillOpen({ questions }: Final, answers: Record<string, string>): QuestionView[] {
  return questions.filter((question) => readAnswer(question, answers[question.id] ?? "").problem);
}
