import { existsSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { isIsolating, type Tool } from "./tools.ts";
import { systemView, type View } from "./view.ts";

/** One way to confine student code. Plain data, so that it can be sent to a worker. */
export interface Jail {
  tool: Tool;
  /** The grader is root, and each sandbox gets a user id of its own. Else: a user namespace. */
  asSpareUser: boolean;
  /** Containers often forbid a new /proc, and Node runs without one. */
  withProc: boolean;
  /** The kernel can count this sandbox's tasks apart from all others. */
  countsTasks: boolean;
  view: View;
  programs: Record<"bwrap" | "unshare" | "setpriv" | "prlimit", string>;
}

/** System folders only: the inner programs must be visible inside the jail as well. */
export const SYSTEM_PATH = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** The ways of using this tool that may work here, the best first. */
export function waysOf(tool: Tool): Jail[] {
  const isRoot = process.getuid?.() === 0;
  if (tool !== "none" && process.platform !== "linux") return [];
  const programs = {
    bwrap: systemProgram("bwrap"),
    unshare: systemProgram("unshare"),
    setpriv: systemProgram("setpriv"),
    prlimit: systemProgram("prlimit"),
  };
  const view = isIsolating(tool) ? systemView() : { readable: [], links: [] };
  const way = (asSpareUser: boolean, withProc: boolean): Jail => {
    const countsTasks = asSpareUser || (!isRoot && countsPerNamespace());
    return { tool, asSpareUser, withProc, countsTasks, view, programs };
  };
  if (tool === "none") return [way(false, true)];
  if (tool === "user") return isRoot ? [way(true, true)] : [];
  const asSpareUser = isRoot ? [true, false] : [false];
  return asSpareUser.flatMap((each) => [way(each, true), way(each, false)]);
}

function systemProgram(name: string): string {
  const places = [...SYSTEM_PATH, "/usr/local/bin"].map((folder) => join(folder, name));
  return places.find((path) => existsSync(path)) ?? `/usr/bin/${name}`;
}

/** Before Linux 5.14, the limit on tasks also counted the instructor's own. */
function countsPerNamespace(): boolean {
  return release().localeCompare("5.14", "en", { numeric: true }) >= 0;
}
