import { show } from "../wire/json.ts";

const CONTEXT = 24;
const SHORT = 80;

/** Words how two texts differ, so that the difference is in view even if they are long or look alike. */
export function textDifference(expected: string, got: string): string {
  let at = 0;
  while (at < expected.length && expected[at] === got[at]) at++;
  const isLong = Math.max(expected.length, got.length) > SHORT;
  const [start, end] = isLong ? [Math.max(0, at - CONTEXT), at + CONTEXT] : [0, SHORT];
  // An accent or a space that cannot be seen may be all that differs.
  const isHidden = /[^ -~]/.test(expected.charAt(at) + got.charAt(at));
  const excerpt = (text: string) => {
    const part = `${start > 0 ? "…" : ""}${show(text.slice(start, end), 600)}${end < text.length ? "…" : ""}`;
    return isHidden ? part.replace(/[^ -~…]/g, escaped) : part;
  };
  const where = isLong ? ` (they differ from character ${at + 1})` : "";
  return `should be ${excerpt(expected)}, but is ${excerpt(got)}${where}`;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
