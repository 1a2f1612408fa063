import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { solvedLabs } from "./code.ts";
import { readJson } from "./files.ts";
import { mcplab, scratch, writeCode } from "./mcplab.ts";

/** A workspace in which these labs are solved. */
export function solvedWorkspace(...folders: string[]): string {
  const root = makeWorkspace(scratch());
  writeCode(join(root, "labs"), solvedLabs(...folders));
  return root;
}

/** Runs a workspace's own command line, on its own progress. */
export const runIn = (root: string, ...args: string[]) =>
  mcplab(args, { root, env: { MCPLAB_STATE: join(root, ".mcplab") } });

export const git = (cwd: string, ...args: string[]) =>
  execa("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });

/** In place of `npm install`: links to the packages that its package.json names, and to no other. */
export function linkDeclared(
  root,
  names = Object.keys(readJson(root, "package.json").dependencies),
) {
  rmSync(join(root, "node_modules"), { recursive: true, force: true });
  for (const name of [...names, ".bin"]) {
    const link = join(root, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), link, "junction");
  }
  return root;
}

/** Gives the workspace a node_modules of links, with its own copy of one package. */
export function ownCopy(root, name) {
  const [theirs, ours] = [join(ROOT, "node_modules"), join(root, "node_modules")];
  rmSync(ours);
  const scope = name.startsWith("@") ? name.split("/")[0] : undefined;
  for (const folder of ["", scope].filter((it) => it !== undefined)) {
    mkdirSync(join(ours, folder));
    for (const entry of readdirSync(join(theirs, folder))) {
      if (entry === scope || [folder, entry].filter(Boolean).join("/") === name) continue;
      symlinkSync(join(theirs, folder, entry), join(ours, folder, entry), "junction");
    }
  }
  cpSync(join(theirs, name), join(ours, name), { recursive: true });
  return join(ours, name);
}
