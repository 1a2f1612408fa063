import { duplexPair } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../grader/engine/converse/random.ts";
import { cutRegions } from "../../grader/engine/course/regions.ts";
import { Channel } from "../../grader/engine/run/channel.ts";
import { envelopeFinding } from "../../grader/engine/wire/envelope.ts";
import { Judge } from "../../grader/engine/wire/judge.ts";
import { parse } from "../../solutions/01-json-rpc/jsonrpc.ts";
import { frame, LineReader } from "../../solutions/04-stdio/framing.ts";

fc.configureGlobal({ seed: 2025, numRuns: 300 });

const json = fc
  .jsonValue({ maxDepth: 2, stringUnit: "grapheme" })
  .map((it) => JSON.parse(JSON.stringify(it)));
const methods = ["initialize", "tools/list", "tools/call", "notifications/progress", "constructor"];
const nearMessage = fc.record(
  {
    jsonrpc: fc.constantFrom("2.0", "2.0", "2.0", 2),
    id: fc.oneof(fc.integer({ min: 0, max: 2 }), json),
    method: fc.oneof(fc.constantFrom(...methods), json),
    params: fc.oneof(json, fc.record({ _meta: json, name: json, progressToken: json })),
    result: fc.oneof(json, fc.record({ tools: json, content: json, capabilities: json })),
    error: fc.oneof(json, fc.record({ code: fc.integer(), message: fc.string() })),
  },
  { requiredKeys: [] },
);
const wireText = fc.oneof(
  fc.string(),
  fc.oneof(json, nearMessage).map((it) => JSON.stringify(it)),
);

test("lab 01's parser gives the value back or a legal refusal, for any text", () => {
  fc.assert(
    fc.property(wireText, (text) => {
      const parsed = parse(text);
      if (parsed.ok) expect(parsed.message).toEqual(JSON.parse(text));
      else expect(envelopeFinding("", parsed.reply)).toBeUndefined();
    }),
  );
});

test("lab 04's reader undoes its framing, wherever the bytes are cut", () => {
  fc.assert(
    fc.property(fc.array(json), fc.nat(), (values, seed) => {
      const reader = new LineReader();
      const chunks = new Random(seed, "cuts").chunks(values.map(frame).join(""), 9);
      expect(chunks.flatMap((chunk) => reader.push(chunk)).map((line) => JSON.parse(line))).toEqual(
        values,
      );
    }),
  );
});

test("the judge gives findings, never an exception, for any conversation", () => {
  const turns = fc.array(fc.tuple(fc.boolean(), wireText), { maxLength: 20 });
  fc.assert(
    fc.property(fc.constantFrom("server", "client"), turns, (role, conversation) => {
      const judge = new Judge(role);
      for (const [isSaid, text] of conversation) {
        if (isSaid) expect(judge.said(text)).toBeInstanceOf(Array);
        else judge.heard(text);
      }
    }),
  );
});

test("the control channel carries values, bytes and callbacks there and back", async () => {
  const [near, far] = duplexPair();
  new Channel(far, { apply: (callback, ...args) => callback(...args) });
  const remote = new Channel(near, {}).remote();
  await fc.assert(
    fc.asyncProperty(json, fc.uint8Array(), async (value, bytes) => {
      const echoed = await remote.apply((...args) => args, value, undefined, bytes);
      expect(echoed).toEqual([value, undefined, Buffer.from(bytes)]);
    }),
  );
});

test("a skeleton keeps all but the regions' code, with either line ending", () => {
  const lines = fc
    .array(fc.stringMatching(/^[a-z$&{}() ;]+$/), { minLength: 1 })
    .map((all) => all.join("\n"));
  fc.assert(
    fc.property(lines, lines, fc.constantFrom("\n", "\r\n"), (outside, inside, eol) => {
      const solution = `${outside}\n  // #region TODO A1: Do.\n  // More.\n${inside}\n  // #endregion\n${outside}`;
      const around = (body) => `${outside}\n  // TODO A1: Do.\n  // More.\n${body}\n${outside}`;
      expect(cutRegions(solution.replaceAll("\n", eol))).toBe(
        around('  throw new Error("TODO A1");'),
      );
      expect(cutRegions(solution, () => true)).toBe(around(inside));
    }),
  );
});
