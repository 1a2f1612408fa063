// `npm run bench [-- PART...]`. Each file in parts/ yields rows. docs/speed.md has the method.

import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import type { Row } from "./measure.ts";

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
  const rows: AsyncIterable<Row> = (await import(`./parts/${part}.ts`)).default();
  for await (const { what, ours, baseline, figure, target, met } of rows) {
    console.log(
      `| ${what} | ${ours} | ${baseline} | ${figure} | ${target}${met ? "" : ", missed"} |`,
    );
  }
}
