// Given: an MCPB bundle is a zip file with manifest.json at its top.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { bundlePaths } from "./bundle-paths.ts";

export function makeBundle(packageFolder: string): Promise<Buffer> {
  function filesAt(path: string): string[] {
    if (!statSync(join(packageFolder, path)).isDirectory()) return [posix.normalize(path)];
    return readdirSync(join(packageFolder, path)).flatMap((name) => filesAt(`${path}/${name}`));
  }

  const zip = new ZipFile();
  for (const path of new Set(bundlePaths().flatMap(filesAt))) {
    zip.addBuffer(readFileSync(join(packageFolder, path)), path);
  }
  zip.end();
  return buffer(zip.outputStream);
}
