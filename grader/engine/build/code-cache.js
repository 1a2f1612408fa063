// Plain JavaScript, because bin/start.js needs it before any TypeScript has been compiled.
import { replaceFile } from "../course/disk.js";

const fs = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");
const { crc32 } = process.getBuiltinModule("node:zlib");

const CHECKSUM_BYTES = 4;

/**
 * Runs a CommonJS file, with what V8 compiled of it in an earlier process if that was saved.
 * Node does this itself only from 22.1 on, and only for all modules of a process at once.
 * @param {string} filename
 * @param {Record<string, unknown>} scope what the file sees besides `module`, such as `require`
 * @returns {{ exports: any, saveCache(): void }} the cache covers all that ran before it is saved
 */
export function runWithCodeCache(filename, scope) {
  const cachePath = `${filename}.${process.version}-${process.arch}.bin`;
  const source = `(function (module, ${Object.keys(scope)}) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData: readCache(cachePath) });
  const module = { exports: {} };
  script.runInThisContext()(module, ...Object.values(scope));
  return {
    exports: module.exports,
    saveCache() {
      if (script.cachedDataRejected !== false) writeCache(cachePath, script.createCachedData());
    },
  };
}

/**
 * V8 trusts a cache, and crashes on one that is damaged.
 * @param {string} path
 */
function readCache(path) {
  try {
    const file = fs.readFileSync(path);
    const data = file.subarray(CHECKSUM_BYTES);
    return file.readUInt32LE() === crc32(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} path
 * @param {Buffer} data
 */
function writeCache(path, data) {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(data));
  try {
    replaceFile(path, Buffer.concat([checksum, data]), { fsync: false });
  } catch {
    // The next start is merely slower.
  }
}
