import { emitKeypressEvents, type Key } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { onExit } from "signal-exit";
import { color } from "../../engine/report/text.ts";

const ENTER = "\x1b[?1049h\x1b[?25l";
const LEAVE = "\x1b[?25h\x1b[?1049l";
const REDRAW = "\x1b[H\x1b[J";

/** Enough for the score and the beginning of the verdict. */
const MIN_BODY_ROWS = 8;

export interface View {
  body: string[];
  /** Under the body. In a very low terminal, its first lines give way. */
  footer: string[];
  /** The line of the body that must be visible, if the body is too long. */
  focus?: number;
}

/** The whole terminal, until the process ends. */
export class Screen {
  onKey: (name: string) => void = () => {};
  private view: View = { body: [], footer: [] };

  constructor() {
    const { stdin, stdout } = process;
    emitKeypressEvents(stdin);
    stdin.setRawMode(true).on("keypress", (text: string | undefined, key: Key) => {
      const isQuit = key.name === "q" || (key.ctrl && (key.name === "c" || key.name === "d"));
      if (isQuit) process.exit(0);
      this.onKey(key.name ?? text ?? "");
    });
    stdout.write(ENTER);
    stdout.on("resize", () => this.draw(this.view));
    onExit(() => void stdout.write(LEAVE));
  }

  draw(view: View): void {
    this.view = view;
    process.stdout.write(REDRAW + fitted(view, process.stdout.rows || 24).join("\n"));
  }
}

/** As much of the view as a terminal with this many rows can show. */
export function fitted(view: View, rows: number): string[] {
  const { body, focus = 0 } = view;
  const roomAbove = (lines: string[]) => rows - height(lines) - 1;
  const needed = Math.min(MIN_BODY_ROWS, height(body));
  const footer = [...view.footer];
  while (footer.length > 1 && roomAbove(footer) < needed) footer.shift();
  const room = roomAbove(footer);
  let shown = body;
  if (height(body) > room) {
    let [start, end] = [0, body.length];
    while (start < focus && height(body.slice(start, focus + 1)) >= room) start++;
    while (end > start + 1 && height(body.slice(start, end)) >= room) end--;
    shown = [...body.slice(start, end), ...(end < body.length ? [color.dim("…")] : [])];
  }
  return [...shown, "", ...footer];
}

/** The rows that these lines take, once the terminal has wrapped them. */
function height(lines: string[]): number {
  const rows = (line: string) =>
    stripVTControlCharacters(line).length / (process.stdout.columns || 80);
  return lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(rows(line))), 0);
}

export function keyLine(keys: Record<string, string | false>): string {
  const entries = Object.entries(keys).filter(([, does]) => does);
  return entries.map(([key, does]) => `${color.bold(key)} ${color.dim(String(does))}`).join("   ");
}

/**
 * Lets the user pick one of the items, each some lines long. Escape gives undefined.
 * @param titles lines that go above an item, by its index
 */
export function choose(
  screen: Screen,
  heading: string[],
  items: string[][],
  start = 0,
  titles: string[][] = [],
): Promise<number | undefined> {
  let at = start;
  const draw = () => {
    const rows = items.map((lines, index) => [
      ...(titles[index] ?? []),
      ...lines.map((line, n) => (index === at && n === 0 ? color.cyan("❯ ") : "  ") + line),
    ]);
    const focus = heading.length + rows.slice(0, at + 1).flat().length - 1;
    const footer = [keyLine({ "↑↓": "move", enter: "choose", esc: "back", q: "quit" })];
    screen.draw({ body: [...heading, ...rows.flat()], footer, focus });
  };
  draw();
  return new Promise((resolve) => {
    screen.onKey = (key) => {
      if (key === "return" || key === "enter") return resolve(at);
      if (key === "escape" || key === "l") return resolve(undefined);
      const step = { up: -1, k: -1, down: 1, j: 1 }[key] ?? 0;
      at = (at + step + items.length) % items.length;
      draw();
    };
  });
}
