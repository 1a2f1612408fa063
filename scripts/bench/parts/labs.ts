import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadLabs } from "../../../grader/engine/course/catalogue.ts";
import { MCPLAB, nodeJob, type Row, timeRatio, VITEST } from "../measure.ts";

/** These start processes or sockets of their own, which take the same time under either front. */
const HEAVY = [
  "stdio",
  "first-server",
  "doc-client",
  "http",
  "stateless",
  "auth",
  "capstone",
  "ship",
];

export default async function* (cwd: string): AsyncGenerator<Row> {
  for (const { id, folder } of await loadLabs()) {
    yield timeRatio(
      `\`check ${id} --solution\`, beside vitest on the same checks`,
      nodeJob(["mcplab", "check", id, "--solution"]),
      nodeJob([VITEST, "run", `labs/${folder}`], { env: { LAB_MODULE: "solution" } }),
      id === "server" ? 0.25 : HEAVY.includes(id) ? 1 : 0.5,
      5,
    );
  }

  // A project of its own, so that vitest does not pay for the kit's config.
  writeFileSync(join(cwd, "empty.test.ts"), "");
  const emptyVitest = nodeJob([VITEST, "run", "--passWithNoTests"], { cwd });
  const first = nodeJob([MCPLAB, "check", "first-server", "--solution"]);
  yield timeRatio(
    "`check first-server --solution`, beside vitest on an empty test file",
    first,
    emptyVitest,
    1,
  );
  const twenty = Array.from({ length: 20 }, (_none, at) => String(at + 1));
  const all = nodeJob([MCPLAB, "check", ...twenty, "--solution"]);
  yield timeRatio(
    "`check --solution`, labs 01-20, beside vitest on an empty test file",
    all,
    emptyVitest,
    15,
    3,
  );
}
