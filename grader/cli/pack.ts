import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { handoutHash, hashesInLock } from "../class/intake/handout.ts";
import { INTAKE_LIMITS, MEGABYTE } from "../class/intake/items.ts";
import { isWork, mayBeFinalAnswers } from "../class/intake/place.ts";
import { type ZipEntry, zipOf } from "../class/out/zip.ts";
import { decodeUnicode } from "../engine/course/decode.ts";
import { UsageError } from "../engine/course/errors.ts";
import { LOCK_FILE, ROOT } from "../engine/course/paths.ts";
import { type Code, encodeFile, requireWhole } from "../engine/pick/code.ts";
import { skeletonCode, workspaceCode } from "../engine/pick/sources.ts";
import { color, plain, plural } from "../engine/report/text.ts";
import { writeOutFile } from "./out-file.ts";

export async function pack({ out }: { out: string }): Promise<void> {
  if (!/\.zip$/i.test(out)) throw new UsageError(`${out} must end in .zip.`);
  const files = [...requireWhole(workspaceCode())].filter(
    ([key]) => isWork(key) && (key.includes("/") || !mayBeFinalAnswers(key)),
  );
  // An untouched file would take the place of the instructor's, who may have corrected it since.
  const skeleton = skeletonCode();
  const handedOut = handoutHashes(skeleton);
  const edited = files.filter(
    ([key, { text }]) => !skeleton.has(key) || !handedOut.has(handoutHash(text)),
  );
  const bytes = edited.reduce((sum, [key, { text }]) => sum + encodeFile(key, text).length, 0);
  const { sourceMegabytes } = INTAKE_LIMITS;
  if (bytes > sourceMegabytes * MEGABYTE) {
    throw new UsageError(`The source files in labs/ come to over ${sourceMegabytes} MB.`);
  }
  // A zip without any lab's file is refused, so an unfilled skeleton stands for no work.
  const hasLab = edited.some(([key]) => skeleton.has(key));
  const unfilled = hasLab ? [] : files.filter(([, { text }]) => text.includes("TODO")).slice(0, 1);
  const answers = finalAnswers();
  const sources = [...new Map([...edited, ...unfilled])];
  const entries = sources.map(
    ([key, { text }]): ZipEntry => [`labs/${key}`, encodeFile(key, text)],
  );
  writeOutFile(out, await zipOf([...entries, ...answers]));

  const also = answers.length > 0 ? ", and your answers to the final" : "";
  const work = `${plural(edited.length, "file")} that you wrote or changed in labs/`;
  console.log(`Hand in ${color.bold(plain(out))}. It holds ${work}${also}.`);
  console.log(color.dim("To see what they score: node mcplab check"));
}

function handoutHashes(skeleton: Code): Set<string> {
  const lock = join(ROOT, LOCK_FILE);
  const inLock = existsSync(lock) ? hashesInLock(decodeUnicode(readFileSync(lock))) : [];
  return new Set([...inLock, ...[...skeleton.values()].map(({ text }) => handoutHash(text))]);
}

/** Also those that were saved under a slightly wrong name, or one folder too high. */
function finalAnswers(): ZipEntry[] {
  return ["labs", "."].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile() && mayBeFinalAnswers(entry.name))
      .map(
        ({ name }): ZipEntry => [posix.join(folder, name), readFileSync(join(ROOT, folder, name))],
      ),
  );
}
