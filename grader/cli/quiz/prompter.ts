import { createInterface, type Interface } from "node:readline";
import { color } from "../../engine/report/text.ts";
import { type QuestionView, type QuizAnswer, readAnswer } from "../../quiz/index.ts";

/** Reads answers a line at a time, from a terminal or a pipe. Ctrl-C and end of input mean quit. */
export class Prompter {
  private readonly input: Interface = createInterface(process.stdin, process.stdout);
  /** Unlike `question`, an iterator keeps lines that arrive before they are asked for. */
  private readonly lines = this.input[Symbol.asyncIterator]();
  private open = true;

  constructor() {
    this.input.on("close", () => {
      this.open = false;
    });
  }

  async answer(question: QuestionView): Promise<QuizAnswer | "skip" | "quit"> {
    for (;;) {
      const typed = await this.read("> ");
      if (typed === undefined) return "quit";
      if (/^s(kip)?$/i.test(typed)) return "skip";
      const parsed = readAnswer(question, typed);
      if (parsed.problem === undefined) return parsed.answer;
      console.log(color.yellow(`${parsed.problem} Or s to skip, q to quit.`));
    }
  }

  /** Holds an explanation on the screen. False if the learner quits. */
  async goOn(): Promise<boolean> {
    return !process.stdin.isTTY || (await this.read(color.dim("Enter to go on "))) !== undefined;
  }

  close(): void {
    this.input.close();
  }

  private async read(prompt: string): Promise<string | undefined> {
    this.input.setPrompt(prompt);
    if (this.open) this.input.prompt();
    const line = await this.lines.next();
    console.log();
    const typed = line.done ? "q" : line.value.trim();
    return /^q(uit)?$/i.test(typed) ? undefined : typed;
  }
}
