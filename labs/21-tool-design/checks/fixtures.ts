import { type AwkwardCase, awkwardTexts, type Tester } from "../../../grader/author.ts";

export const LIMITS = {
  page: 20,
  largestPage: 50,
  snippet: 200,
  shownOfMatch: 50,
  part: 10_000,
  image: 300_000,
};

export const MADE_UP_CURSORS = ["page 2", "next", "-1", "1.5"];

/** Lines of seeded words, exactly this long. No two lines are alike. */
export function longText(t: Tester, length: number): string {
  const words = t.random.plainText();
  const lines = Array.from(
    { length: Math.ceil(length / words.length) },
    (_, at) => `${at}. ${words}\r\n`,
  );
  return lines.join("").slice(0, length);
}

export function awkwardNotes(t: Tester): AwkwardCase<string>[] {
  const value = `\uFEFF"${t.random.plainText()}" \\n\r<!-- &amp; -->\x1b\0\uFEFF`;
  return [
    ...awkwardTexts(t),
    { what: "a text with a byte order mark and control characters", value },
  ];
}

/** Bytes that start as a real image's do, and are not valid UTF-8. */
export function someImage(t: Tester, type: "png" | "jpeg" = "png", size = 100): Buffer {
  const start = Buffer.from(type === "png" ? "89504e470d0a1a0a" : "ffd8ffe000104a464946", "hex");
  const filling = `\xfb\xff\xfe\xff\0${t.random.plainText()}`;
  return Buffer.concat([start, Buffer.alloc(size - start.length, filling, "latin1")]);
}
