// In a handout, a link to a lab that is not out yet would lead nowhere, in an editor as on GitHub.

import { posix } from "node:path";
import type { Files } from "./contents.ts";

const EXPLANATION = "README.md#what-is-not-out-yet";
const LINK = /\[([^[\]]*)\]\(([^\s()]+)\)/g;
/** Its title keeps the address, since a student may have the lab from another handout. */
const MARKED = /\[([^[\]]*) \(not out yet\)\]\(\S+#what-is-not-out-yet "([^\s"]+)"\)/g;

/** Makes each link to one of these labs say so, and each link to another lab lead to it. */
export function markLabLinks(files: Files, unreleased: string[]): void {
  for (const [path, content] of files) {
    if (!path.endsWith(".md")) continue;
    const toRoot = "../".repeat(path.split("/").length - 1);
    const marked = content
      .toString("latin1")
      .replace(MARKED, "[$1]($2)")
      .replace(LINK, (link, text, address) => {
        const [, folder = ""] = posix.join(path, "..", address).split(/[/#]/);
        if (!unreleased.includes(folder)) return link;
        return `[${text} (not out yet)](${toRoot}${EXPLANATION} "${address}")`;
      });
    files.set(path, Buffer.from(marked, "latin1"));
  }
}
