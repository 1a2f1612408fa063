import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { pathInside } from "../../engine/course/paths.ts";
import { Store } from "../store.ts";
import { type References, workspaceFiles } from "./contents.ts";

const Receipt = v.object({
  references: v.optional(v.union([v.literal("all"), v.array(v.string())]), () => []),
  /** The hash of each file as the kit wrote it. A file that differs has been edited. */
  files: v.optional(v.record(v.string(), v.string()), () => ({})),
});

/** What `init` and `update` last put into a workspace. */
export const receiptOf = (workspace: string) =>
  new Store(join(workspace, "mcplab.lock"), 1, Receipt);

export interface Changes {
  written: string[];
  removed: string[];
  /** Edited here and changed in the kit. The kit's version lies beside each, as PATH.new. */
  kept: string[];
}

/** Writes a kit's files into a workspace. No file that was edited there is overwritten or removed. */
export function installKit(kit: string, workspace: string, references: References): Changes {
  const files = workspaceFiles(kit, references);
  const before = receiptOf(workspace).read().files;
  const changes: Changes = { written: [], removed: [], kept: [] };
  const hashHere = (path: string) =>
    existsSync(join(workspace, path)) ? hashOf(readFileSync(join(workspace, path))) : undefined;
  const write = (path: string, content: Buffer) => {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileAtomic.sync(join(workspace, path), content, { fsync: false });
  };

  const hashes: Record<string, string> = {};
  for (const [path, content] of files) {
    const [here, incoming] = [hashHere(path), hashOf(content)];
    hashes[path] = incoming;
    if (here === incoming) continue;
    if (here === undefined || here === before[path]) {
      write(path, content);
      changes.written.push(path);
    } else if (incoming !== before[path]) {
      write(`${path}.new`, content);
      changes.kept.push(path);
    }
  }
  for (const [path, hash] of Object.entries(before)) {
    const isOurs = pathInside(workspace, join(workspace, path)) === path;
    if (files.has(path) || !isOurs || hashHere(path) !== hash) continue;
    rmSync(join(workspace, path));
    changes.removed.push(path);
  }
  receiptOf(workspace).write({ references, files: hashes });
  return changes;
}

/** Line endings do not count, since git and editors change them unasked. */
function hashOf(content: Buffer): string {
  const text = content.toString("latin1").replaceAll("\r\n", "\n");
  return createHash("sha256").update(text, "latin1").digest("base64url");
}
