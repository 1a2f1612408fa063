import { MCPLAB, nodeJob, type Row, timeRatio, VITEST } from "../measure.ts";

export default async function* (): AsyncGenerator<Row> {
  yield timeRatio(
    "`check server --solution`, beside vitest on the same checks",
    nodeJob([MCPLAB, "check", "server", "--solution"]),
    nodeJob([VITEST, "run", "labs/02-server"], { env: { LAB_MODULE: "solution" } }),
    0.5,
  );
}
