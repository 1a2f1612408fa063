import { join } from "node:path";
import { UsageError } from "../../engine/course/errors.ts";
import { hasFinal } from "../../engine/course/handout.ts";
import { LABS } from "../../engine/course/paths.ts";
import { freshSeed } from "../../engine/score/result.ts";
import {
  drawQuestions,
  FINAL_ANSWERS,
  findTopic,
  loadBanks,
  loadFinal,
  readHistory,
  topicProgress,
} from "../../quiz/index.ts";
import { scoreFile, writeSheet } from "./files.ts";
import { takeFinal } from "./final.ts";
import { practise } from "./practice.ts";
import { Prompter } from "./prompter.ts";
import { print, prose, topicLines } from "./screens.ts";

export interface QuizOptions {
  list?: boolean;
  count?: number;
  seed?: number;
  again?: boolean;
  sheet?: string;
  answers?: string;
  explain?: boolean;
  json?: boolean;
  bank?: string[];
}

const DEFAULT_COUNT = 10;

export async function quiz(names: string[], options: QuizOptions = {}): Promise<void> {
  const isFinal = names.some((name) => name.toLowerCase() === "final");
  refuseMisuse(names, isFinal, options);
  if (options.answers !== undefined) return scoreFile(options.answers, options);
  if (options.list) return listTopics(options);

  if (isFinal) {
    const final = loadFinal();
    if (options.sheet !== undefined) return writeSheet(options.sheet, final.questions, options);
    const file = join(LABS, FINAL_ANSWERS);
    return withPrompter((prompter) => takeFinal(final, file, options.again ?? false, prompter));
  }

  const banks = loadBanks({ extra: options.bank });
  const { seed = freshSeed(), count = DEFAULT_COUNT, json } = options;
  const questions = drawQuestions(banks, {
    seed,
    count,
    topics: names.length > 0 ? names.map((name) => findTopic(banks, name).id) : undefined,
    // A given seed has to mean the same quiz for everyone.
    history: options.seed === undefined ? readHistory() : undefined,
  });
  if (options.sheet !== undefined) return writeSheet(options.sheet, questions, { seed, json });
  return withPrompter((prompter) => practise(banks, questions, seed, prompter));
}

function refuseMisuse(names: string[], isFinal: boolean, options: QuizOptions): void {
  const { list, count, seed, again, sheet, answers, explain, json, bank } = options;
  const problem = [
    count === 0 && "--count must be at least 1.",
    isFinal && names.length > 1 && "The final cannot be mixed with other topics.",
    isFinal &&
      (count ?? seed ?? bank) !== undefined &&
      "The final is the same for everyone, so it takes no --count, --seed or --bank.",
    again && !isFinal && "--again is for `quiz final`.",
    explain && answers === undefined && "--explain needs --answers.",
    json &&
      !list &&
      (sheet ?? answers) === undefined &&
      "--json needs --list, --sheet or --answers.",
  ].find(Boolean);
  if (problem) throw new UsageError(problem);
}

function listTopics({ json, bank }: QuizOptions): void {
  const topics = topicProgress(loadBanks({ extra: bank }), readHistory());
  if (json) console.log(JSON.stringify({ format: 1, topics }, null, 2));
  else {
    const orFinal = hasFinal() ? ", or `node mcplab quiz final`" : "";
    print(topicLines(topics), prose(`Next: \`node mcplab quiz TOPIC\`${orFinal}`));
  }
}

async function withPrompter(use: (prompter: Prompter) => Promise<void>): Promise<void> {
  const prompter = new Prompter();
  try {
    await use(prompter);
  } finally {
    prompter.close();
  }
}
