// Finds functions, loops and TODOs in a source file by its indentation. A wrong guess costs only a
// less useful pointer, so this is no parser.

const TODO_COMMENT = /^\s*\/\/ (?:#region )?TODO (\w+):/;
const LOOP = /^\s*(?:for|while|do)\b/;
const FUNCTION_HEADS = [
  /\bfunction\*? (\w+)/,
  /^(?:export )?(?:const|let) (\w+)\b.*(?:=>|\bfunction\b|\($)/,
  /^\s*(?:[a-z]+ )*\*?(?!(?:if|for|while|switch|catch|return|await)\b)(\w+)(?:<.*>)?\((?:.*\)(?::.*)? \{)?$/,
];

export class Outline {
  private readonly lines: string[];

  constructor(text: string) {
    this.lines = text.split(/\r?\n/);
  }

  /** Each TODO comment, with the first line of code under it. Lines count from 1. */
  todos(): { label: string; line: number; within?: string }[] {
    return this.lines.flatMap((text, at) => {
      const label = TODO_COMMENT.exec(text)?.[1];
      if (!label) return [];
      const below = this.lines.findIndex((each, next) => next > at && !/^\s*(\/\/|$)/.test(each));
      return { label, line: Math.max(at, below) + 1, within: this.functionAt(at + 1) };
    });
  }

  /** The name of the innermost named function round this line. */
  functionAt(line: number): string | undefined {
    return this.blocksAround(line)
      .map((head) => this.functionNameOn(head))
      .find(Boolean);
  }

  /** The line on which this function starts. */
  lineOf(name: string): number | undefined {
    return (
      this.lines.findIndex((_text, at) => this.functionNameOn(at + 1) === name) + 1 || undefined
    );
  }

  /** The first line of the outermost loop round this line, in its function. */
  loopAt(line: number): { line: number; isCounted: boolean } | undefined {
    const heads = [line, ...this.blocksAround(line)];
    const end = heads.findIndex((head) => this.functionNameOn(head));
    const loops = heads
      .slice(0, end < 0 ? undefined : end)
      .filter((head) => LOOP.test(this.textOf(head)));
    const open = loops.findLast((head) => !/^\s*for .*\b(of|in)\b/.test(this.textOf(head)));
    const loop = open ?? loops.at(-1);
    return loop ? { line: loop, isCounted: !open } : undefined;
  }

  private textOf(line: number): string {
    return (this.lines[line - 1] ?? "").slice(0, 300);
  }

  private functionNameOn(line: number): string | undefined {
    const text = this.textOf(line);
    // A head that goes on over several lines looks like a call, until its last line.
    const last =
      text.endsWith("(") && this.lines.slice(line).find((it) => indentOf(it) <= indentOf(text));
    if (last && !/^\s*\).*\{$/.test(last)) return undefined;
    return FUNCTION_HEADS.map((head) => head.exec(text)?.[1]).find(Boolean);
  }

  /** The first lines of the blocks that hold this line, from the inside out. */
  private blocksAround(line: number): number[] {
    const heads: number[] = [];
    let depth = indentOf(this.textOf(line));
    for (let above = line - 1; above > 0 && depth > 0; above--) {
      const text = this.textOf(above);
      if (indentOf(text) >= depth || /^\s*[)}]/.test(text)) continue;
      depth = indentOf(text);
      heads.push(above);
    }
    return heads;
  }
}

function indentOf(text: string): number {
  const at = text.search(/\S/);
  return at < 0 ? Number.POSITIVE_INFINITY : at;
}
