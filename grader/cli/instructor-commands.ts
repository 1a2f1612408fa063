import { type Command, InvalidArgumentError, Option } from "commander";
import { refuseInHandout } from "../engine/course/handout.ts";
import { TOOLS } from "../engine/run/confine/tools.ts";
import { wholeNumber } from "./options.ts";

const MAX_JOBS = 256;
const NOT_IN_A_HANDOUT = /^(grade|merge|export)\b/;

export function addInstructorCommands(program: Command): void {
  program.hook("preSubcommand", (_program, command) => {
    if (NOT_IN_A_HANDOUT.test(command.name())) refuseInHandout(command.name());
  });
  const confinement = () =>
    new Option("--confinement <tool>", "use this one (default: the strongest that works)").choices(
      TOOLS,
    );
  const withAssignment = (command: Command) =>
    command
      .option("--labs <a,b>", "the labs to grade (default: the course file's, or all)")
      .option(
        "--course <file>",
        "a course file: labs, weights, due date, private checks and questions",
      );
  const withOutputs = (command: Command) =>
    command
      .option(
        "--compare <dir>",
        "an earlier class's --out folder, to search for similar code too (may be repeated)",
        (folder, before: string[] = []) => [...before, folder],
      )
      .requiredOption("--out <dir>", "where the grades and reports go")
      .option("--roster <csv>", "the class list, or a gradebook exported from Canvas")
      .option("--worksheet <csv>", "Moodle's grading worksheet, to be filled in");

  program
    .command("pack")
    .description("make the zip that you hand in")
    .option("--out <zip>", "where to write it", "submission.zip")
    .action(async (options) => (await import("./pack.ts")).pack(options));

  withAssignment(withOutputs(program.command("grade")))
    .description("grade a class; into the same folder again to resume, regrade or add late work")
    .argument("<folder-or-zip>", "a folder or zip per student, or a Canvas or Moodle download")
    .option("--groups <csv>", "who is in which group, such as Canvas's export of a group set")
    .option("--adjust <csv>", "a table of exceptions, extensions and marks given by hand")
    .option("--seed <n>", "the seed for everyone (default: the earlier run's)", wholeNumber())
    .option("--jobs <n>", "how many labs to run at once (default: one per core)", jobCount)
    .option("--shard <i/n>", "grade only this part of the class, for a later merge", shard)
    .addOption(confinement())
    .option("--disposable", "state that this machine is disposable, so that isolation is optional")
    .action(async (path, options) => (await import("./grade.ts")).grade(path, options));

  withOutputs(program.command("merge"))
    .description("join the shards of a class")
    .argument("<dir...>", "the --out folder of each shard")
    .action(async (folders, options) => (await import("./grade.ts")).merge(folders, options));

  const exports = program.command("export").description("write files for other services");
  withAssignment(exports.command("gradescope"))
    .description("write a Gradescope autograder")
    .option("--out <zip>", "where to write it", "autograder.zip")
    .action(async (options) => (await import("./gradescope.ts")).exportGradescope(options));
  withAssignment(exports.command("rubric"))
    .description("write what each check is worth, as Markdown")
    .option("--out <file>", "where to write it (default: print it)")
    .action(async (options) => (await import("./rubric.ts")).exportRubric(options));
  exports
    .command("quiz")
    .description("write quizzes for Moodle (GIFT) or Canvas (QTI)")
    .argument("[topic...]", "lessons or labs, or `final` (default: every practice quiz)")
    .option("--format <name>", "gift or qti (default: qti if --out is a zip, else gift)")
    .option("--out <file>", "where to write it (default: quiz.gift or quiz.zip)")
    .option("--seed <n>", "decides the order of options, and generated questions", wholeNumber())
    .option("--bank <path...>", "add your own bank files, or folders of them")
    .option("--course <file>", "a course file whose `questions` are the final")
    .action(async (topics, options) =>
      (await import("./quiz/export.ts")).exportQuiz(topics, options),
    );

  program
    .command("grade-worker", { hidden: true })
    .action(async () => (await import("../class/worker.ts")).work());
  program
    .command("grade-gradescope", { hidden: true })
    .addOption(confinement())
    .action(async (options) => (await import("./gradescope.ts")).runAutograder(options));
}

function jobCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_JOBS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_JOBS}.`);
}

function shard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("It must be like 2/4: the second of four, counted from 1.");
}
