import { buffer } from "node:stream/consumers";
import yazl from "yazl";

export type ZipEntry = [path: string, content: string | Buffer, mode?: number];

export function zipOf(entries: Iterable<ZipEntry>): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const [path, content, mode = 0o100644] of entries) {
    zip.addBuffer(Buffer.from(content), path, { mode });
  }
  zip.end();
  return buffer(zip.outputStream);
}
