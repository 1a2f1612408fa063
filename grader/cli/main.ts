// Declares the commands. Each one's code loads only when it runs, so that all of them start fast.

import { Command, CommanderError, Option } from "commander";
import { SOLUTIONS } from "../engine/course/paths.ts";
import { HOSTS } from "../workbench/hosts.ts";
import { reportFault } from "./faults.ts";
import { addInstructorCommands } from "./instructor-commands.ts";
import { wholeNumber } from "./options.ts";

const fs = process.getBuiltinModule("node:fs");

const TARGET = "a lab, a file, a URL, or a command in quotes";
const HEADER = 'send a header, such as "Authorization: Bearer TOKEN"';
const collect = (value: string, earlier: string[] = []) => [...earlier, value];

const program = new Command("mcplab")
  .description("Learn the Model Context Protocol by building it. LAB is an id, number or folder.")
  .showHelpAfterError("Run `node mcplab --help` to see the commands.")
  .enablePositionalOptions()
  .exitOverride();

program
  .command("check")
  .description("score your work in labs/")
  .argument("[lab...]", "the labs to score (default: all), or one lab and some of its checks")
  .addOption(new Option("--solution", "score the reference instead").conflicts("submission"))
  .option("--submission <dir>", "score a folder laid out like labs/ instead")
  .addOption(
    new Option(
      "--command <cmd>",
      "score the stdio server that this starts, in any language",
    ).conflicts(["solution", "submission"]),
  )
  .option("--seed <n>", "repeat an earlier run exactly", wholeNumber())
  .option("--json", "print the result as JSON")
  .option("--debug", "lift the time limits, for a debugger")
  .action(async (labs, options) => (await import("./check.ts")).check(labs, options));

program
  .command("list")
  .description("show the course, your scores and the next step")
  .action(async () => (await import("./list.ts")).list());

program
  .command("watch")
  .description("work on a lab, with a new verdict on every save")
  .argument("[lab]", "default: where you left off")
  .option("--path", "choose your path through the course again")
  .action(async (lab, options) => {
    const isInteractive = process.stdin.isTTY && process.stdout.isTTY;
    if (isInteractive) return (await import("../learn/watch/watch.ts")).watch(lab, options);
    return (await import("./list.ts")).list(lab);
  });

program
  .command("hint")
  .description("give one more step of help with the check that is failing now")
  .argument("[lab]", "default: your current lab")
  .action(async (lab) => (await import("./hint.ts")).hint(lab));

program
  .command("trace")
  .description("draw a check's conversation or a recording, with what is at fault marked")
  .argument("<lab>", "or a file that tap has recorded")
  .argument("[check]", "its id, or words of its title (default: the first that fails)")
  .option("--solution", "draw the reference's conversation instead")
  .action(async (lab, check, options) => (await import("./trace.ts")).trace(lab, check, options));

program
  .command("solution", { hidden: !fs.existsSync(SOLUTIONS) })
  .description("show the reference against your code")
  .argument("<lab>")
  .option("--yes", "do not ask first, although the lab is not passed")
  .action(async (lab, options) => (await import("./solution.ts")).solution(lab, options));

program
  .command("reset")
  .description("start a lab again, keeping a backup of your work")
  .argument("<lab>")
  .option("--undo [number]", "bring a backup back (default: the newest)", wholeNumber())
  .addOption(new Option("--list", "show the backups").conflicts("undo"))
  .action(async (lab, options) => (await import("./reset.ts")).reset(lab, options));

program
  .command("test")
  .description("run `npm test`: the kit's own tests in a clone, and `check` in a workspace")
  .action(async () => (await import("./test.ts")).test());

program
  .command("init")
  .description("make a workspace, or a handout for a class")
  .argument("<dir>", "a new or empty folder, or a handout to add to")
  .option("--no-solutions", "make a handout: no references, and no key to the final")
  .option("--course <file>", "hand out this course file's labs, and its final if it has one")
  .option("--labs <a,b>", "hand out these labs instead, with those that they build on")
  .option("--final", "hand out the final too: the course file's, or else the kit's")
  .option("--release <labs>", "hand out the references of these labs: 1,2")
  .option("--no-install", "do not run npm install there")
  .action(async (dir, options) => (await import("./init.ts")).init(dir, options));

program
  .command("update")
  .description("bring a newer kit into this workspace, keeping all that you edited")
  .argument("<from>", "a git URL, a zip, a tarball or a folder")
  .option("--workspace <dir>", "update or repair that workspace instead of this one")
  .option("--no-install", "do not run npm install afterwards")
  .action(async (from, options) => (await import("./init.ts")).update(from, options));

program
  .command("new")
  .description("make a server package of your own, which needs nothing of the course")
  .argument("<dir>", "a new or empty folder, after which the package is named")
  .option("--from-lab", "start from your server of lab 26, with its examples as the tests")
  .action(async (dir, options) => (await import("./new.ts")).newPackage(dir, options));

program
  .command("run")
  .description("run a lab's demo, chat or server")
  .argument("<lab>")
  .argument("[args...]", "passed on to it, after --")
  .option("--solution", "run the reference instead")
  .option("--http <port>", "serve /mcp on 127.0.0.1", wholeNumber(65535))
  .action(async (lab, args, options) => (await import("./run.ts")).run(lab, args, options));

program
  .command("call")
  .description("call a server's tool, read its resource or get its prompt")
  .argument("<target>", TARGET)
  .argument("[name]", "a tool, a URI or a /prompt (default: list them, and stay open)")
  .argument("[args...]", "each as NAME=VALUE, or as NAME:=JSON to send it unchecked")
  .option("--solution", "call a lab's reference instead")
  .addOption(
    new Option("--revision <date>", "speak this one (default: the server's newest)").choices([
      "2025-11-25",
      "2026-07-28",
    ]),
  )
  .option("--header <line>", HEADER, collect)
  .option("--timeout <seconds>", "how long the server may be silent", wholeNumber(86400), 30)
  .option("--wire", "show every message, with the rules that it breaks")
  .option("--json", "print the result as the server sent it")
  .action(async (target, name, args, options) =>
    (await import("./call.ts")).call(target, name, args, options),
  );

program
  .command("tap")
  .description("stand between a host and a stdio server, and record what crosses")
  .usage("[--log FILE] -- CMD...")
  .argument("<command...>", "the command that starts the server")
  .option("--log <file>", "record here (default: a new file in .mcplab/recordings/)")
  .passThroughOptions()
  .action(async (words, options) => (await import("./tap.ts")).tap(words, options));

program
  .command("inspect")
  .description("open the official Inspector on a server")
  .argument("<target>", TARGET)
  .argument("[args...]", "passed on to the Inspector, after --")
  .option("--solution", "inspect the reference instead")
  .option("--modern", "speak 2026-07-28 instead of 2025-11-25")
  .action(async (target, args, options) =>
    (await import("./inspect.ts")).inspect(target, args, options),
  );

program
  .command("config")
  .description("print the entry that makes a host start a server")
  .argument("<target>", TARGET)
  .addOption(
    new Option("--host <name>", "the host to print it for")
      .choices(Object.keys(HOSTS))
      .default("claude-desktop"),
  )
  .option("--solution", "start the reference instead")
  .option("--tap", "start it through tap, which records the conversation")
  .action(async (target, options) => (await import("./config.ts")).config(target, options));

program
  .command("quiz")
  .description("test yourself on a lesson or lab, or take the final assessment")
  .argument("[topic...]", 'ids of lessons or labs, or "final" (default: the whole course)')
  .option("--count <n>", "how many questions to ask (default: 10)", wholeNumber())
  .option("--seed <n>", "ask the same questions every time", wholeNumber())
  .option("--again", "answer the final again (once it is scored, the first attempt counts)")
  .option("--bank <path...>", "add your own bank files, or folders of them")
  .addOption(new Option("--list", "show the topics and your progress").conflicts("answers"))
  .addOption(
    new Option("--sheet <file>", "print the questions and write a blank answers file").conflicts([
      "list",
      "answers",
    ]),
  )
  .option("--answers <file>", "score an answers file")
  .option("--explain", "with --answers, explain the wrong ones")
  .option("--json", "with --list, --sheet or --answers, print JSON")
  .action(async (topics, options) => (await import("./quiz/command.ts")).quiz(topics, options));

program
  .command("web")
  .description("serve the course to your browser, with a new verdict on every save")
  .option("--port <n>", "the port to try first, on 127.0.0.1", wholeNumber(65535), 6270)
  .action(async (options) => (await import("./web.ts")).web(options));

program
  .command("conformance")
  .description("run the official conformance suite on your capstone")
  .option("--solution", "run it on the reference instead")
  .addOption(new Option("--side <side>", "test only one end").choices(["server", "client"]))
  .addOption(new Option("--revision <date>", "test only one").choices(["2025-11-25", "2026-07-28"]))
  .option("--all", "list every scenario, also those that pass")
  .option("--json", "print the result as JSON")
  .action(async (options) => (await import("./conformance.ts")).conformance(options));

program
  .command("doctor")
  .description("name the mistakes of any server, or of a host's config file")
  .usage("[options] (TARGET | -- CMD... | --config FILE)")
  .argument("[target...]", `${TARGET} or after --`)
  .option("--solution", "examine a lab's reference instead")
  .option("--config <file>", "check a host's config file, and start nothing")
  .option("--start", "with --config, also start and examine its servers")
  .addOption(
    new Option("--host <name>", "the file's host (default: by its path)").choices(
      Object.keys(HOSTS),
    ),
  )
  .addOption(
    new Option("--platform <name>", "the file's system (default: by its paths)").choices([
      "windows",
      "posix",
    ]),
  )
  .option("--header <line>", HEADER, collect)
  .option("--call <tool[=json]>", "really call this tool, once in each era", collect)
  .option("--timeout <seconds>", "how long to wait for an answer", wholeNumber(3600), 5)
  .option("--json", "print the result as JSON")
  .action(async (target, options) => (await import("./doctor.ts")).doctor(target, options));

addInstructorCommands(program);

process.on("uncaughtException", (error) => process.exit(reportFault(error)));
// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error) =>
  error.code === "EPIPE" ? process.exit() : process.exit(reportFault(error)),
);

// Else a command that waits for something that can no longer come would end as a success.
const unfinished = () => {
  process.exitCode ??= reportFault(new Error("The command stopped before its end."));
};
process.once("beforeExit", unfinished);
program
  .parseAsync()
  .catch((error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else process.exitCode = reportFault(error);
  })
  .finally(() => process.off("beforeExit", unfinished));
