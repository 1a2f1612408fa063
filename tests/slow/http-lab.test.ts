import { expect, test } from "vitest";
import { complaints, edited, graded } from "../support/code.ts";

// Ids that can be worked out are among the lab's mistakes. No right source of randomness may fail.
test.each([
  ["eight random bytes", "", 'crypto.randomBytes(8).toString("base64url")'],
  ["Web Crypto", "", "globalThis.crypto.getRandomValues(new BigUint64Array(2)).join()"],
  ["the time, a count and a UUID", "let n = 0;", "[Date.now(), n++, crypto.randomUUID()].join()"],
  [
    "a counter under a secret key",
    "const key = crypto.randomBytes(32); let n = 0;",
    'crypto.createHmac("sha256", key).update(String(n++)).digest("hex")',
  ],
  [
    "a pool that is filled at the start",
    "const pool = Array.from({ length: 99 }, () => crypto.randomUUID());",
    "pool.pop()",
  ],
  [
    "bytes from another thread",
    "",
    'await new Promise((go) => crypto.randomBytes(16, (_, it) => go(it.toString("hex"))))',
  ],
])("session ids from %s pass", async (_what, setUp, id) => {
  const file = "http-endpoint.ts";
  const code = edited(
    "13-http",
    { file, from: "", to: `import crypto from "node:crypto"; ${setUp}\n` },
    { file, from: "const id = randomUUID();", to: `const id = ${id};` },
  );
  expect(complaints(await graded("http", code, { only: ["session-id"] }))).toEqual([]);
});

test("what a server sends to the official client is judged by the wire rules", async () => {
  const from = "reply.send(related);";
  const to = '{ reply.send(related); reply.send({ ...related, jsonrpc: "1.0" }); };';
  const code = edited("13-http", { file: "http-session.ts", from, to });
  const { checks } = await graded("http", code, { only: ["official-client"] });
  const wireRules = checks.find(({ id }) => id === "wire-rules");
  expect(wireRules).toMatchObject({ status: "fail", seenIn: "official-client" });
});
