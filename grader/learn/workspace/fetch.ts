import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { execa } from "execa";
import { UsageError } from "../../engine/course/errors.ts";
import { withTempFolder } from "../../engine/course/temp-folder.ts";
import { openArchive } from "../../engine/pick/zip.ts";

/** A handout that was zipped after `npm install` has these too. */
const NOT_NEEDED = /(^|\/)(node_modules|__MACOSX|\.git|\.cache|\.mcplab)(\/|$)/;
const LIMITS = { entries: 200_000, megabytes: 500 };

/**
 * Gives `use` the folder of the kit that a git URL, a zip, a tarball or a folder holds.
 * None of it is run.
 */
export async function withKit<T>(from: string, use: (kit: string) => T): Promise<T> {
  const stats = statSync(from, { throwIfNoEntry: false });
  const isBareRepository = existsSync(join(from, "HEAD"));
  if (stats?.isDirectory() && !isBareRepository) return use(kitIn(resolve(from)));
  return withTempFolder(async (scratch) => {
    await (stats?.isFile() ? unpack(from, scratch) : clone(from, scratch)).catch((error) => {
      throw new UsageError(`No kit could be read from ${from}: ${error.stderr || error.message}`);
    });
    return use(kitIn(scratch));
  });
}

/** Archives wrap their files in a folder, and some tools unpack that into another. */
function kitIn(folder: string): string {
  const [only, ...others] = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && !entry.name.startsWith(".") && !NOT_NEEDED.test(entry.name),
  );
  const isWrapper = only && others.length === 0 && !existsSync(join(folder, "package.json"));
  return isWrapper ? kitIn(join(folder, only.name)) : folder;
}

async function clone(url: string, folder: string): Promise<void> {
  if (/\.(zip|tgz|tar|tar\.gz)$/i.test(url)) {
    throw new Error(url.includes("://") ? "download it, and name the file." : "no such file.");
  }
  await execa("git", ["clone", "--quiet", "--depth=1", "--", url.replace(/^git\+/, ""), folder]);
}

/** With the system's own program, as for git. Windows has one too. */
async function untar(bytes: Buffer, cwd: string): Promise<void> {
  const isGzip = bytes.toString("hex", 0, 2) === "1f8b";
  const input = isGzip
    ? gunzipSync(bytes, { maxOutputLength: LIMITS.megabytes * 1024 * 1024 })
    : bytes;
  await execa("tar", ["-xf", "-"], { cwd, input });
}

async function unpack(file: string, folder: string): Promise<void> {
  const bytes = readFileSync(file);
  if (bytes.toString("latin1", 0, 2) !== "PK") return untar(bytes, folder);
  const { items } = await openArchive(bytes, LIMITS.entries, (path) => NOT_NEEDED.test(path));
  if (items.reduce((sum, { size }) => sum + size, 0) > LIMITS.megabytes * 1024 * 1024) {
    throw new Error(`it unpacks to over ${LIMITS.megabytes} MB.`);
  }
  for (const { path, hazard, read } of items) {
    if (hazard === "is a link") continue;
    if (hazard) throw new Error(`${path} ${hazard}.`);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), await read());
  }
}
