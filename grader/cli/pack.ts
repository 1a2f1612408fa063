import { INTAKE_LIMITS, MEGABYTE } from "../class/intake/items.ts";
import { isWork } from "../class/intake/place.ts";
import { zipOf } from "../class/out/zip.ts";
import { UsageError } from "../engine/course/errors.ts";
import { encodingProblem, requireWhole } from "../engine/pick/code.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { color, plain } from "../engine/report/text.ts";
import { FINAL_ANSWERS } from "../quiz/index.ts";
import { writeOutFile } from "./out-file.ts";

export async function pack({ out }: { out: string }): Promise<void> {
  if (!/\.zip$/i.test(out)) throw new UsageError(`${out} must end in .zip.`);
  const code = requireWhole(workspaceCode());
  const files = [...code].filter(([key]) => isWork(key));
  for (const [key, { text }] of files) {
    const unreadable = encodingProblem(`labs/${key}`, text);
    if (unreadable) throw new UsageError(unreadable);
  }
  const bytes = files.reduce((sum, [, { text }]) => sum + Buffer.byteLength(text), 0);
  const { sourceMegabytes } = INTAKE_LIMITS;
  if (bytes > sourceMegabytes * MEGABYTE) {
    throw new UsageError(`The source files in labs/ come to over ${sourceMegabytes} MB.`);
  }
  writeOutFile(out, await zipOf(files.map(([key, { text }]) => [`labs/${key}`, text])));

  const answers = code.has(FINAL_ANSWERS) ? ", and your answers to the final" : "";
  console.log(`Hand in ${color.bold(plain(out))}. It holds your source files in labs/${answers}.`);
  console.log(color.dim("To see what they score: node mcplab check"));
}
