import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** From npm's folder. */
export const NPM_MAIN = "bin/npm-cli.js";

/** The folder of the npm that came with this Node, or else of one on the PATH. */
export function npmFolder(): string | undefined {
  const places = [dirname(process.execPath), ...(process.env.PATH ?? "").split(delimiter)];
  const folders = places
    .filter(Boolean)
    .flatMap((place) => [
      join(place, "node_modules/npm"),
      join(place, "../lib/node_modules/npm"),
      join(place, "../share/nodejs/npm"),
    ]);
  const found = folders.find((folder) => existsSync(join(folder, NPM_MAIN)));
  return found && realpathSync(found);
}
