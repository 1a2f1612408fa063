import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../course/paths.ts";
import { Html } from "./html.ts";

/** Colours for light and dark, type, tables and the sequence diagram. It loads nothing else. */
export function baseStyles(): Html {
  return new Html(readFileSync(join(ROOT, "grader/engine/report/html/base.css"), "utf8"));
}
