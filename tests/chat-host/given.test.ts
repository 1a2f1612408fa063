import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readServers } from "../../solutions/08-chat-host/config.ts";
import {
  parseCommand,
  parseMentions,
  parseTyping,
  quote,
} from "../../solutions/08-chat-host/syntax.ts";
import { visible } from "../../solutions/08-chat-host/terminal.ts";
import { scratchFile } from "../support/files.ts";

describe("typing", () => {
  const name = fc.string({ minLength: 1, unit: fc.constantFrom(...'ab .,"@/\\(é?') });
  const seeded = { seed: 8, numRuns: 300 };

  test("any name survives being quoted in a mention", () => {
    const survives = (n) => expect(parseMentions(`See @${quote(n)}, please`)).toEqual([n]);
    fc.assert(
      fc.property(name, (n) => void survives(n)),
      seeded,
    );
  });

  test("any words survive being quoted in a command", () => {
    const survive = (words) => {
      expect(parseCommand(`/go ${words.map(quote).join(" ")}`)).toEqual({ name: "go", words });
    };
    fc.assert(fc.property(fc.array(name), survive), seeded);
  });

  test("a completion keeps what was typed before it", () => {
    const keeps = (line) => line.startsWith(parseTyping(line)?.before ?? "");
    fc.assert(fc.property(name, keeps), seeded);
  });

  test("addresses and punctuation are not part of a mention", () => {
    expect(parseMentions("Mail a@b.org (@plan.md), or @plan.md? @ no")).toEqual(["plan.md"]);
  });

  test("the word being typed is told apart from finished ones", () => {
    expect(parseTyping("/fo")).toEqual({ kind: "command", before: "/", prefix: "fo" });
    expect(parseTyping('/go a "b c')).toMatchObject({ prefix: "b c", command: { words: ["a"] } });
    expect(parseTyping("/go a ")).toMatchObject({ before: "/go a ", prefix: "" });
    expect(parseTyping("see @plan.md and")).toBeUndefined();
  });
});

test("a server's text can neither steer the terminal nor hide in it", () => {
  expect(visible("a\x1b[2J\rb\u{e0041}\u202e\r\né")).toBe(
    "a\\u{1b}[2J\\u{d}b\\u{e0041}\\u{202e}\né",
  );
});

describe("--config", () => {
  const saved = (text) => scratchFile("servers.json", text);

  test("takes commands and URLs, also from a file with a BOM", async () => {
    const mcpServers = { a: { command: "node" }, b: { url: "http://127.0.0.1/mcp" } };
    const servers = await readServers(saved(`\ufeff${JSON.stringify({ mcpServers })}\r\n`));
    expect(Object.values(servers).map((transport) => transport.constructor.name)).toEqual([
      "StdioClientTransport",
      "StreamableHTTPClientTransport",
    ]);
  });

  test("names the file and the entry that is wrong", async () => {
    await expect(readServers(saved('{"mcpServers":{"notes":{}}}'))).rejects.toThrow(
      /servers\.json.*`command`.*mcpServers\.notes/s,
    );
  });
});
