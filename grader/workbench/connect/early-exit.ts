// Reads the cause of a failed start from the exit status and stderr.

import { show } from "../../engine/wire/json.ts";
import type { Stdio } from "./stdio.ts";

const SILENT_EXIT = [
  "It wrote nothing, so the code that serves probably never ran.",
  "Is main() called? A guard that compares process.argv[1] with import.meta.url fails through a symlink, as with npx: compare real paths.",
  "In a container, stdin needs -i.",
].join(" ");

const NO_COMMAND = "A command is missing. Install it, or give its whole path";
const WINDOWS_NO_COMMAND = 9009;

/** The first of these that matches a line of stderr is taken for the cause. */
const CAUSES: [RegExp, string][] = [
  [
    /cannot find (module|package)|no module named|can't open file/i,
    "A module or file is missing. Check the path, and install or build for the interpreter that this command runs",
  ],
  [
    // From cmd.exe, and from the stand-in for Python that comes with Windows.
    /is not recognized as an internal|Python was not found/,
    NO_COMMAND,
  ],
  [/EADDRINUSE|address already in use/i, "It wants a port that is taken"],
  [
    /^(?=.*\b[A-Z][A-Z\d]*_[A-Z\d_]+\b).*([Mm]issing|[Rr]equired|not set|must be set|KeyError)/,
    "It seems to lack an environment variable. A host passes on those in the entry's env",
  ],
  [
    /^\s*usage:|(missing|required|unknown|unrecognized) (argument|option|command)/i,
    "An argument is missing or wrong. Check the command, or the entry's args",
  ],
];

export function causeOfExit({ exit, stderrTail }: Stdio, isStdoutEmpty: boolean): string {
  // Node also prints the line of source that threw.
  const lines = stderrTail.split(/\r?\n/).filter((line) => !/^\s+at |\bthrow /.test(line));
  for (const [sign, cause] of CAUSES) {
    const line = lines.find((it) => sign.test(it));
    if (line) return `${cause}. It said ${show(line.trim())}.`;
  }
  // cmd.exe says so in the user's language, but its status is the same in all.
  if (exit?.status === WINDOWS_NO_COMMAND) return `${NO_COMMAND}.`;
  return exit?.status === 0 && isStdoutEmpty && !stderrTail.trim() ? SILENT_EXIT : "";
}
