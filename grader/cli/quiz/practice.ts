import { color, plural } from "../../engine/report/text.ts";
import {
  type Banks,
  closingRemark,
  judge,
  type Question,
  questionFrom,
  recordAnswer,
  scoreAnswers,
} from "../../quiz/index.ts";
import type { Prompter } from "./prompter.ts";
import { feedbackLines, print, questionLines, reportLines } from "./screens.ts";

/** Asks each question, explains it, and at the end asks the missed ones once more. */
export async function practise(
  banks: Banks,
  questions: Question[],
  seed: number,
  prompter: Prompter,
): Promise<void> {
  const answers: Record<string, string> = {};
  const missed: string[] = [];
  const askEach = async (asked: Question[], isFirstTry: boolean): Promise<boolean> => {
    for (const [index, question] of asked.entries()) {
      const count = `${isFirstTry ? "Question" : "Second try"} ${index + 1} of ${asked.length}`;
      console.log(questionLines(question, `${count} · ${question.topic}`).join("\n"));
      const answer = await prompter.answer(question);
      if (answer === "quit") return false;
      if (answer === "skip") continue;

      const verdict = judge(question, answer);
      if (isFirstTry) {
        answers[question.id] = answer.join(" ");
        recordAnswer(question.id, verdict.correct);
        if (!verdict.correct) missed.push(question.id);
      }
      print(feedbackLines(question, verdict));
      if (!(await prompter.goOn())) return false;
    }
    return true;
  };

  print([
    color.dim(`${plural(questions.length, "question")}. s skips one, q quits. Seed ${seed}.`),
  ]);
  if (await askEach(questions, true)) {
    // Another seed moves the letters and writes a new transcript, so that recall alone will not do.
    const again = banks.entries.filter(({ id }) => missed.includes(id));
    await askEach(
      again.map((entry) => questionFrom(entry, seed + 1)),
      false,
    );
  }

  const answered = questions.filter(({ id }) => id in answers);
  if (answered.length === 0) return print(["No question was answered."]);
  print(reportLines(scoreAnswers(answered, answers, banks.topics)));
  print([closingRemark(missed.length, questions.length - answered.length)]);
}
