// `npm run bench [-- PART...]`. Each file in parts/ gets an empty folder, and yields rows.
// docs/speed.md has the method.

import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { withTempFolder } from "../../grader/engine/course/temp-folder.ts";
import type { Row } from "./measure.ts";

type Part = { default(folder: string): AsyncIterable<Row> };

const parts = readdirSync(new URL("parts", import.meta.url)).map((file) => basename(file, ".ts"));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : parts;
const unknown = chosen.find((part) => !parts.includes(part));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${parts.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}\n`);
console.log("| What | mcplab | Baseline | Figure | Target |\n|-|-|-|-|-|");
for (const part of chosen) {
  const { default: rowsOf }: Part = await import(`./parts/${part}.ts`);
  await withTempFolder(async (folder) => {
    for await (const { what, ours, baseline, figure, target, met } of rowsOf(folder)) {
      console.log(
        `| ${what} | ${ours} | ${baseline} | ${figure} | ${target}${met ? "" : ", missed"} |`,
      );
    }
  });
}
