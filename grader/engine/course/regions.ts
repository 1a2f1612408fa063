// A solution marks what students write. Its skeleton has a throw in each such place:
//
//   // #region TODO 3: What to do.          // TODO 3: What to do.
//   // More about it.                  ->   // More about it.
//   return theAnswer;                       throw new Error("TODO 3");
//   // #endregion

const REGION = /^( *)\/\/ #region (TODO (\w+):.*\n(?: *\/\/.*\n)*)([\s\S]*?)^ *\/\/ #endregion\n/gm;

/** An unfilled TODO. The label is the first group. */
export const TODO_THROW = /throw new Error\("TODO (\w+)"\)/g;

/** The skeleton of a solution's text, but for the regions that `isFilled` keeps. */
export function cutRegions(text: string, isFilled = (_label: string) => false): string {
  return text.replaceAll("\r\n", "\n").replace(REGION, (_all, indent, task, label, answer) => {
    const body = isFilled(label) ? answer : `${indent}throw new Error("TODO ${label}");\n`;
    return `${indent}// ${task}${body}`;
  });
}

/** Orders labels as students meet them: 2 before 10, A9 before B1. */
export function compareLabels(a: string, b: string): number {
  const padded = (label: string) => label.replace(/\d+/, (digits) => digits.padStart(4, "0"));
  return Number(padded(a) > padded(b)) - Number(padded(a) < padded(b));
}
