import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../../grader/engine/course/paths.ts";
import { MCPLAB, nodeJob, type Row, race } from "../measure.ts";

const SERVER = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
const LIMIT_MS = 1000;

export default async function* (): AsyncGenerator<Row> {
  const doctor = nodeJob([MCPLAB, "doctor", "--", process.execPath, SERVER]);
  const startAndExit = () => execa(process.execPath, [SERVER], { input: "" });
  const [ours = 0, baseline = 0] = await race([doctor, startAndExit], 7);
  yield {
    what: "`doctor` on server-memory, beside that server's own start and exit",
    ours: `${ours.toFixed(0)} ms`,
    baseline: `${baseline.toFixed(0)} ms`,
    figure: `${(ours / 1000).toFixed(2)} s`,
    target: `≤ ${LIMIT_MS / 1000} s`,
    met: ours <= LIMIT_MS,
  };
}
