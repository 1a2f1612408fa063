// A tarball has no index, so it is read once, and what may be wanted of it is kept in memory.

import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { leadsOut } from "../../engine/pick/zip.ts";
import { type Item, INTAKE_LIMITS as LIMITS, MEGABYTE } from "./items.ts";

const GZIP = 0x1f8b;
const FILE_TYPES = ["File", "OldFile", "ContiguousFile"];

interface Reading {
  isSkipped(path: string): boolean;
  /** Asked once for each file. Only one that it accepts can be read later. */
  keeps(path: string, size: number): boolean;
}

export async function tarItems(bytes: Buffer, { isSkipped, keeps }: Reading): Promise<Item[]> {
  const items: Item[] = [];
  let entries = 0;
  let failure: Error | undefined;
  function onReadEntry(entry: ReadEntry): void {
    const path = entry.path.replace(/^(\.\/)+/, "").normalize();
    const isPassedOver = !leadsOut(path) && (entry.type === "Directory" || isSkipped(path));
    if (++entries > LIMITS.archiveEntries) {
      throw new Error(`it has over ${LIMITS.archiveEntries} entries`);
    }
    const chunks: Buffer[] = [];
    const read = async () => Buffer.concat(chunks);
    if (!isPassedOver) items.push({ path, size: entry.size, hazard: hazardOf(path, entry), read });
    // A copy, since a slice would keep all of the chunk that it came in.
    const keep = (chunk: Buffer) => chunks.push(Buffer.from(chunk));
    if (!isPassedOver && keeps(path, entry.size)) entry.on("data", keep);
    else entry.resume();
  }
  // The ratio refuses a second layer of compression, whose size would not be counted.
  const parser = new Parser({ strict: true, maxDecompressionRatio: 0, onReadEntry });
  parser.on("error", (error) => {
    failure ??= error;
  });

  let unpacked = 0;
  const isCompressed = bytes.length > 1 && bytes.readUInt16BE() === GZIP;
  for await (const chunk of isCompressed ? createGunzip().end(bytes) : [bytes]) {
    unpacked += chunk.length;
    if (unpacked > LIMITS.tarMegabytes * MEGABYTE) {
      throw new Error(`it unpacks to over ${LIMITS.tarMegabytes} MB`);
    }
    parser.write(chunk);
    if (failure) throw failure;
  }
  parser.end();
  if (failure) throw failure;
  return items;
}

function hazardOf(path: string, { type }: ReadEntry): string | undefined {
  if (leadsOut(path)) return "leads out of its folder";
  if (type.endsWith("Link")) return "is a link";
  return FILE_TYPES.includes(type) ? undefined : "is no ordinary file";
}
