import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { extract } from "tar";
import { UsageError } from "../../engine/course/errors.ts";

/** Gives `use` the folder of the kit that a git URL, a tarball or a folder holds. None of it is run. */
export async function withKit<T>(from: string, use: (kit: string) => T): Promise<T> {
  if (existsSync(join(from, "package.json"))) return use(resolve(from));
  const scratch = mkdtempSync(join(tmpdir(), "mcplab-kit-"));
  try {
    const isFile = statSync(from, { throwIfNoEntry: false })?.isFile();
    const fetching = isFile
      ? extract({ file: from, cwd: scratch, strict: true })
      : execa("git", ["clone", "--quiet", "--depth=1", "--", from.replace(/^git\+/, ""), scratch]);
    await fetching.catch((error) => {
      throw new UsageError(`No kit could be read from ${from}: ${error.stderr || error.message}`);
    });
    // Tarballs wrap their files in one folder.
    const [only, ...others] = readdirSync(scratch);
    return use(only && others.length === 0 ? join(scratch, only) : scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
