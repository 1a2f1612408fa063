import { MCPLAB, nodeJob, type Row, timeRatio } from "../measure.ts";
import { bundledServer } from "../servers.ts";

export default async function* (folder: string): AsyncGenerator<Row> {
  const server = await bundledServer("06-doc-server", folder);
  yield timeRatio(
    "`check 6 --command`, beside the built-in run on the same server",
    nodeJob([MCPLAB, "check", "6", "--command", `"${process.execPath}" "${server}"`]),
    nodeJob([MCPLAB, "check", "6", "--solution"]),
    2,
  );
}
