import { record, SCENES } from "./recordings.ts";

const RECORDED_BLOCK = /^(```text recorded=(\S+)( no-meta)?\n)[^`]*^```$/gm;
const WIDTH = 84;
const ENVELOPE = ["jsonrpc", "id", "method"];

/** The lesson with each `recorded=NAME` block filled from a fresh run. */
export async function withFreshRecordings(lesson: string): Promise<string> {
  let fresh = lesson;
  for (const [block, fence, name = "", noMeta] of lesson.matchAll(RECORDED_BLOCK)) {
    const scene = SCENES[name];
    if (!scene) throw new Error(`course/samples/recordings.ts has no scene "${name}"`);
    const lines = (await record(scene)).map(({ from, message }) => {
      const shown = noMeta ? withoutMeta(message) : message;
      return `${from === "client" ? "→" : "←"} ${layOut(envelopeFirst(shown), "  ")}\n`;
    });
    fresh = fresh.replace(block, () => `${fence}${lines.join("")}\`\`\``);
  }
  return fresh;
}

function withoutMeta(message: object): object {
  return JSON.parse(JSON.stringify(message, (key, value) => (key === "_meta" ? undefined : value)));
}

function envelopeFirst(message: object): object {
  const blanks = ENVELOPE.filter((key) => key in message).map((key) => [key, undefined]);
  return { ...Object.fromEntries(blanks), ...message };
}

/** JSON that breaks only where a line would be too wide, with the envelope on the first line. */
function layOut(value: unknown, indent: string, label = ""): string {
  const flat = label + JSON.stringify(value);
  if (indent.length + flat.length <= WIDTH || typeof value !== "object" || !value) return flat;
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    return `${label}[\n${value.map((item) => inner + layOut(item, inner)).join(",\n")}]`;
  }
  const members = Object.entries(value).map(([key, member]) => {
    const lineBreak = "jsonrpc" in value && ENVELOPE.includes(key) ? "" : `\n${inner}`;
    return lineBreak + layOut(member, inner, `${JSON.stringify(key)}:`);
  });
  return `${label}{${members.join(",")}}`;
}
