import { unreleasedLabs } from "../engine/course/catalogue.ts";
import { HOW_TO_UPDATE } from "../engine/course/handout.ts";
import { color, plain, plural, wrap } from "../engine/report/text.ts";

/** What follows the time of a path, if some of its labs are not out. */
export function notOutCount(steps: { id: string }[]): string {
  const { length } = unreleasedLabs().filter((lab) => steps.some(({ id }) => id === lab.id));
  return length > 0 ? ` · ${plural(length, "lab")} not out yet` : "";
}

/** Names the labs that a later handout brings, if there are any. */
export function laterLabLines(): string[] {
  const folders = unreleasedLabs().map(({ folder }) => folder);
  if (folders.length === 0) return [];
  return wrap(plain(`Not out yet: ${folders.join(", ")}. ${HOW_TO_UPDATE}`), 0).map(color.dim);
}
