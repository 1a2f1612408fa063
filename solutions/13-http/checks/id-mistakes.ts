import type { Mistake } from "../../../tests/support/code.ts";

/** Session ids that look random. */
const GUESSABLE = {
  "session-id-from-math-random": "Math.random().toString(36).slice(2) + Math.random().toString(36)",
  "session-id-hashed-counter": "hash(this.byId.size)",
  "session-id-hashed-time": "hash(Date.now() + this.byId.size)",
  "session-id-random-and-counter":
    '(globalThis.n = (globalThis.n ?? 0) + 1) + "-" + hash(Math.random())',
};

const HASH =
  '(it) => process.getBuiltinModule("node:crypto").createHash("sha256").update(String(it)).digest("hex")';

export default Object.entries(GUESSABLE).map(([slug, id]) => ({
  slug,
  file: "http-endpoint.ts",
  from: "const id = randomUUID();",
  to: `const hash = ${HASH}; const id = ${id};`,
  fails: ["session-id"],
  says: /a counter, the time or Math.random/,
})) satisfies Mistake[];
