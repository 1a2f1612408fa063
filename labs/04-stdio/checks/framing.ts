import {
  anyString,
  brief,
  type Check,
  exactly,
  legacy,
  listOf,
  parseJson,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const ONE_PER_LINE = legacy(
  "basic/transports#stdio",
  "Messages are delimited by newlines, and hold none.",
);
export const UTF8 = legacy("basic/transports", "Messages are UTF-8.");

/** Characters of two, three and four bytes, and two that some line splitters take for a newline. */
export const WIDE_TEXT = "é € 🦉 \u2028 \u0085";

/** Feeds the chunks to one reader. `expected` has the lines that each chunk completes. */
async function reads(t: Tester, chunks: (string | Buffer)[], expected: string[][]): Promise<void> {
  const given = await t
    .harness<typeof Harness>()
    .readLines(chunks.map((chunk) => Buffer.from(chunk)));
  for (const [index, chunk] of chunks.entries()) {
    const bytes = typeof chunk === "string" ? show(chunk) : `<${chunk.length} bytes>`;
    t.note(`push(${bytes}) gave ${show(given?.[index])}`);
    const lines = t.match(given?.[index], listOf(anyString), "What push gave");
    const trimmed = lines.map((line) => line.replace(/\r$/, ""));
    t.match(trimmed, exactly(expected[index]), "What push gave");
  }
}

const line = (t: Tester) => JSON.stringify({ text: t.random.text() });

export const framing: Check[] = [
  {
    id: "frame",
    title: "A message is one line, ended by a newline",
    category: "transport",
    points: 2,
    about: "1",
    rule: ONE_PER_LINE,
    hints: {
      nudge: "JSON.stringify already escapes the newlines inside strings.",
      outline: 'JSON.stringify with no indentation, and "\\n" after it.',
    },
    async run(t) {
      const message = {
        jsonrpc: "2.0",
        method: t.random.name(),
        params: { text: `a\nb\r\n${WIDE_TEXT}` },
      };
      const framed = await t.harness<typeof Harness>().framed(message);
      t.note(`frame gave ${show(framed, 300)}`);
      const text = t.match(framed, anyString, "What frame gave");
      t.assert(/^[^\n]+\n$/.test(text), "A frame has exactly one newline, at its end.");
      t.match(parseJson(text), exactly(message), "The JSON in the frame");
    },
  },
  {
    id: "joined-chunks",
    title: "Several messages in one chunk are all read",
    category: "transport",
    points: 2,
    about: "2",
    rule: ONE_PER_LINE,
    hints: {
      nudge: "A chunk is whatever was in the pipe, not what one write put there.",
      outline: 'Split on "\\n", and return every complete line.',
    },
    async run(t) {
      const [a, b, c, d] = [line(t), line(t), line(t), line(t)];
      await reads(t, [`${a}\n${b}\n${c}\n`, `${d}\n`], [[a, b, c], [d]]);
    },
  },
  {
    id: "split-chunks",
    title: "A message in several chunks is put together",
    category: "transport",
    points: 2,
    about: "2",
    rule: ONE_PER_LINE,
    hints: {
      nudge: "What follows the last newline is not a line yet, even if it looks like whole JSON.",
      outline:
        "Put `this.partial` before the new text, and keep the last piece as the new `this.partial`.",
    },
    async run(t) {
      const [a, b, cut] = [line(t), line(t), t.random.int(3, 12)];
      const chunks = [
        a.slice(0, 2),
        a.slice(2, cut),
        `${a.slice(cut)}\n${b.slice(0, cut)}`,
        b.slice(cut),
        "\n",
      ];
      await reads(t, chunks, [[], [], [a], [], [b]]);
    },
  },
  {
    id: "split-character",
    title: "A character cut in two arrives whole",
    category: "transport",
    points: 2,
    about: "2",
    rule: UTF8,
    hints: {
      nudge: "`chunk.toString()` turns half a character into �.",
      outline: "Decode with `this.decoder.write(chunk)`.",
    },
    async run(t) {
      const text = `"${WIDE_TEXT} ${t.random.name()}"`;
      const bytes = [...Buffer.from(text)].map((byte) => Buffer.of(byte));
      await reads(t, [...bytes, "\n"], [...bytes.map(() => []), [text]]);
    },
  },
  {
    id: "blank-lines",
    title: "Blank lines are skipped, and CRLF does no harm",
    category: "transport",
    points: 1,
    about: "2",
    rule: brief("A line with nothing but white space is no message, and no error."),
    hints: {
      nudge: 'After splitting on "\\n", a blank line from Windows is "\\r".',
      outline: 'Keep only the lines where `line.trim() !== ""`.',
    },
    async run(t) {
      const [a, b] = [line(t), line(t)];
      await reads(t, [`\n${a}\r\n\r\n  \n${b}\n\n`], [[a, b]]);
    },
  },
];
