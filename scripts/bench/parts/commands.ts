import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MCPLAB, nodeJob, type Row, timeRatio } from "../measure.ts";

export default async function* (): AsyncGenerator<Row> {
  const env = { MCPLAB_STATE: mkdtempSync(join(tmpdir(), "mcplab-bench-")) };
  for (const command of ["--help", "list", "hint"]) {
    const [ours, bare] = [nodeJob([MCPLAB, command], { env }), nodeJob(["-e", "0"])];
    yield timeRatio(`\`${command}\`, beside \`node -e 0\``, ours, bare, 2, 21);
  }
  rmSync(env.MCPLAB_STATE, { recursive: true });
}
