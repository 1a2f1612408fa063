import {
  anyString,
  brief,
  checkGroup,
  exactly,
  itemsOf,
  legacy,
  listOf,
  type Pattern,
  parseJson,
  show,
  someError,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const ONE_PER_LINE = legacy(
  "basic/transports#stdio",
  "Messages are delimited by newlines, and contain no newline.",
);
export const UTF8 = legacy("basic/transports", "Messages are UTF-8.");

/** Characters of two, three and four bytes, and two that some line splitters take for a newline. */
export const WIDE_TEXT = "é € 🦉 \u2028 \u0085";

/** Names the cause when a text has U+FFFD, which stands for bytes that are no whole character. */
export function arrivesWhole(t: Tester, got: unknown, pattern: Pattern, what: string): void {
  if (!JSON.stringify(got)?.includes("\ufffd")) return void t.match(got, pattern, what);
  t.about = "2";
  const cause =
    "A character that was cut between two chunks became � (\\ufffd). `chunk.toString()` decodes each half by itself: use `this.decoder.write(chunk)`, with one decoder for each stream.";
  t.match(got, pattern, `${cause} ${what}`);
}

/** Feeds the chunks to `count` readers in turns. `expected` has the lines that each chunk completes. */
export async function reads(
  t: Tester,
  chunks: (string | Buffer)[],
  expected: string[][],
  count = 1,
): Promise<void> {
  const buffers = chunks.map((chunk) => Buffer.from(chunk));
  const given = await t.harness<typeof Harness>().readLines(buffers, count);
  for (const [index, chunk] of chunks.entries()) {
    const bytes = typeof chunk === "string" ? show(chunk) : `<bytes ${chunk.toString("hex")}>`;
    for (const pushed of itemsOf(given?.[index])) {
      t.note(`push(${bytes}) gave ${show(pushed)}`);
      const lines = t.match(pushed, listOf(anyString), "What push gave");
      const trimmed = lines.map((line) => line.replace(/\r$/, ""));
      arrivesWhole(t, trimmed, exactly(expected[index]), "What push gave");
    }
  }
}

export function readsByteByByte(t: Tester, line: string, count?: number): Promise<void> {
  const bytes = [...Buffer.from(line)].map((byte) => Buffer.of(byte));
  return reads(t, [...bytes, "\n"], [...bytes.map(() => []), [line]], count);
}

/** Checks the frame of one message. */
export async function frames(t: Tester, message: object): Promise<void> {
  const framed = await t.harness<typeof Harness>().framed(message);
  t.note(`frame gave ${show(framed, 300)}`);
  const text = t.match(framed, anyString, "What frame gave");
  t.assert(/^[^\n]+\n$/.test(text), "A frame has exactly one newline, at its end.");
  t.match(parseJson(text), exactly(message), "The JSON in the frame");
}

const line = (t: Tester) => JSON.stringify({ text: t.random.text() });

export const framing = checkGroup({ category: "transport", points: 2, about: "2" }, [
  {
    id: "frame",
    title: "A message is one line, ended by a newline",
    about: "1",
    rule: ONE_PER_LINE,
    nudge: "Can the output of JSON.stringify contain a newline?",
    outline: 'JSON.stringify with no indentation, and "\\n" after it.',
    async run(t) {
      const [jsonrpc, id, method] = ["2.0", t.random.int(1, 999), t.random.name()];
      const params = { text: `a\nb\r\n${WIDE_TEXT}` };
      await frames(t, { jsonrpc, method, params });
      await frames(t, { jsonrpc, id, method });
      await frames(t, { jsonrpc, id, result: { text: t.random.text() } });
      await frames(t, { jsonrpc, id, error: someError(t) });
    },
  },
  {
    id: "joined-chunks",
    title: "Several messages in one chunk are all read",
    rule: ONE_PER_LINE,
    nudge: "A chunk is whatever was in the pipe, which may be more or less than one write.",
    outline:
      'Decode the chunk with `this.decoder.write`, which keeps an incomplete character for the next call. Put `this.partial` before that text, and split on "\\n". The last piece is the new `this.partial`. Return the other pieces that are not blank.',
    async run(t) {
      const [a, b, c, d] = [line(t), line(t), line(t), line(t)];
      await reads(t, [`${a}\n${b}\n${c}\n`, `${d}\n`], [[a, b, c], [d]]);
    },
  },
  {
    id: "split-chunks",
    title: "A message in several chunks is put together",
    rule: ONE_PER_LINE,
    nudge: "What follows the last newline is not a line yet, even if it looks like whole JSON.",
    outline:
      "Put `this.partial` before the new text, and keep the last piece as the new `this.partial`.",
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
    rule: UTF8,
    nudge: "What does `chunk.toString()` give for half of a character?",
    outline: "Decode with `this.decoder.write(chunk)`.",
    async run(t) {
      const text = `"${WIDE_TEXT} ${t.random.name()}"`;
      const bytes = Buffer.from(`${text}\n`);
      const cut = bytes.indexOf("é") + 1;
      await reads(t, [bytes.subarray(0, cut), bytes.subarray(cut)], [[], [text]]);
      await readsByteByByte(t, text);
    },
  },
  {
    id: "blank-lines",
    title: "Blank lines are skipped, and CRLF does no harm",
    points: 1,
    rule: brief("A line with only white space is not a message, and not an error."),
    nudge: 'After splitting on "\\n", a blank line from Windows is "\\r".',
    outline: 'Keep only the lines where `line.trim() !== ""`.',
    async run(t) {
      const [a, b] = [line(t), line(t)];
      await reads(t, [`\n${a}\r\n\r\n  \n\t\n${b}\n\n`, " ", "\r", "\n"], [[a, b], [], [], []]);
    },
  },
]);
