import assert from "node:assert/strict";
import { test } from "node:test";
import { createServer } from "../src/server.ts";
import { connections } from "./connections.ts";
import "./metadata.ts";

for (const [way, connect] of Object.entries(connections)) {
  test(way, async (t) => {
    const client = await connect({ createServer });
    t.after(() => client.close());
    // From here on, the client checks each result against its tool's outputSchema.
    await client.listTools();
    const count = (text: unknown) => client.callTool({ name: "count_words", arguments: { text } });

    await t.test("words are counted, and punctuation is not", async () => {
      assert.deepEqual((await count("Well, it's done - really!")).structuredContent, { words: 4 });
      assert.deepEqual((await count("")).structuredContent, { words: 0 });
    });

    await t.test("a wrong argument is an error that the model can read", async () => {
      const { isError, content } = await count(5);
      assert.equal(isError, true);
      assert.match(JSON.stringify(content), /text: .*string/);
    });
  });
}
