import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MCPLAB, nodeJob, type Row, timeRatio, VITEST } from "../measure.ts";

export default async function* (): AsyncGenerator<Row> {
  // A project of its own, so that vitest does not pay for the kit's config.
  const cwd = mkdtempSync(join(tmpdir(), "mcplab-bench-"));
  writeFileSync(join(cwd, "empty.test.ts"), "");
  try {
    yield await timeRatio(
      "`check first-server --solution`, beside vitest on an empty test file",
      nodeJob([MCPLAB, "check", "first-server", "--solution"]),
      nodeJob([VITEST, "run", "--passWithNoTests"], { cwd }),
      1,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
