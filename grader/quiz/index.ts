// What the terminal, the web page, class grading and exports use. See docs/quizzes.md.

export { FINAL_ANSWERS, FINAL_KEY } from "../engine/course/paths.ts";
export { blankAnswers, scoreAnswersFile } from "./answers-file.ts";
export { type Banks, findTopic, loadBanks } from "./bank.ts";
export { drawQuestions, questionFrom } from "./draw.ts";
export { editionOf } from "./edition.ts";
export { type Final, loadFinal } from "./final.ts";
export {
  type FinalProgress,
  isLocked,
  readFinalAnswers,
  readFinalProgress,
  saveFinalAnswer,
  scoreFinalFile,
} from "./final-answers.ts";
export {
  readHistory,
  recordAnswer,
  type TopicProgress,
  topicProgress,
} from "./history.ts";
export { type AnswerFeedback, type ExplainedOption, judge, readAnswer } from "./judge.ts";
export {
  INSTRUCTIONS,
  type Kind,
  type Question,
  type QuestionView,
  type QuizAnswer,
  type ReadingLink,
  type Topic,
  viewOf,
} from "./question.ts";
export { closingRemark, type QuizScore, scoreAnswers } from "./score.ts";
