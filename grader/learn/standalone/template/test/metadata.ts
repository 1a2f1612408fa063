import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json" with { type: "json" };
import entry from "../server.json" with { type: "json" };

// A published version cannot be changed, so a mistake here has to show before that.
test("server.json describes this version of this package", () => {
  const [npm] = entry.packages;
  assert.deepEqual([entry.name, entry.version], [manifest.mcpName, manifest.version]);
  assert.deepEqual([npm?.identifier, npm?.version], [manifest.name, manifest.version]);
  assert.ok(entry.description.length <= 100, "The registry takes 100 characters of description.");
});
