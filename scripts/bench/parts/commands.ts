import { MCPLAB, nodeJob, type Row, timeRatio } from "../measure.ts";

export default async function* (folder: string): AsyncGenerator<Row> {
  const env = { MCPLAB_STATE: folder };
  for (const command of ["--help", "list", "hint"]) {
    const [ours, bare] = [nodeJob([MCPLAB, command], { env }), nodeJob(["-e", "0"])];
    yield timeRatio(`\`${command}\`, beside \`node -e 0\``, ours, bare, 2, 21);
  }
}
