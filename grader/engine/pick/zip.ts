// Archives are read in place and never unpacked, so no name in one ever reaches the disk.

import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import yauzl, { type Entry, type Options, type ZipFile } from "yauzl";

export interface Item {
  /** With forward slashes, from the top of its archive or folder. */
  path: string;
  size: number;
  /** Why it must not be touched: "is a link". */
  hazard?: string;
  read(): Promise<Buffer>;
}

export interface Archive {
  items: Item[];
  close(): void;
}

// yauzl would give up on the whole class at the first bad name, so names are judged here.
const OPTIONS: Options = { lazyEntries: true, autoClose: false, decodeStrings: false };
const FILE_TYPE = { mask: 0o170000, link: 0o120000 };

/** `source` is a path or the bytes. Reading an item stops at the size that it declares. */
export async function openArchive(
  source: string | Buffer,
  maxEntries: number,
  isSkipped = (_path: string) => false,
): Promise<Archive> {
  const zip = await (typeof source === "string"
    ? promisify<string, Options, ZipFile>(yauzl.open)(source, OPTIONS)
    : promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer)(source, OPTIONS));
  const items: Item[] = [];
  try {
    if (zip.entryCount > maxEntries) throw new Error(`it has over ${maxEntries} entries`);
    await new Promise((resolve, reject) => {
      zip.on("error", reject).on("end", resolve);
      zip.on("entry", (entry: Entry) => {
        const item = itemOf(zip, entry, isSkipped);
        if (item) items.push(item);
        zip.readEntry();
      });
      zip.readEntry();
    });
  } catch (error) {
    zip.close();
    throw error;
  }
  return { items, close: () => zip.close() };
}

export function leadsOut(path: string): boolean {
  return /^(\/|[a-z]:)|(^|\/)\.\.(\/|$)/i.test(path);
}

function itemOf(
  zip: ZipFile,
  entry: Entry,
  isSkipped: (path: string) => boolean,
): Item | undefined {
  const path = nameOf(entry).replace(/^(\.\/)+/, "");
  const escapes = leadsOut(path);
  if (!escapes && (path === "" || path.endsWith("/") || isSkipped(path))) return undefined;
  const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE.mask) === FILE_TYPE.link;
  const hazards = [
    escapes && "leads out of its folder",
    isLink && "is a link",
    entry.isEncrypted() && "needs a password",
  ];
  return {
    path,
    size: entry.uncompressedSize,
    hazard: hazards.find((hazard) => hazard !== false),
    read: () =>
      new Promise((resolve, reject) => {
        zip.openReadStream(entry, (error, bytes) =>
          error ? reject(error) : resolve(buffer(bytes)),
        );
      }),
  };
}

function nameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  // macOS writes UTF-8 without setting the flag that says so.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false).normalize();
}
