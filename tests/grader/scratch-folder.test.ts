import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { inEachEra, scratchFolder } from "../../grader/author.ts";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { gradeLab } from "../../grader/engine/score/grade.ts";
import { complaints, edited } from "../support/code.ts";

/** Lab 05's server, which first writes down how it was started. */
const code = edited("05-first-server", {
  file: "pkb.ts",
  from: "import * as z",
  to: `const seen = [process.argv.slice(2), process.env.GIVEN, process.env.FIRST];
    process.getBuiltinModule("fs").writeFileSync("start.json", JSON.stringify(seen));
    import * as z`,
});

async function runChecks(...runs) {
  const lab = await loadLab("first-server");
  const checks = runs.map((run, at) => ({ ...lab.checks[0], id: `check-${at}`, run }));
  const ownLab = { ...lab, awkwardValues: false, waive: "all", checks };
  expect(complaints(await gradeLab(ownLab, code, { seed: 1 }))).toEqual([]);
}

test("a scratch folder shows changes and leaks, serves one server, and goes with its check", async () => {
  const [roots, starts] = [[], []];
  await runChecks(
    async (t) => {
      const folder = await scratchFolder(t, { "a/kept.md": "é", "gone.md": "", "new.md": "1" });
      roots.push(folder.root);
      const changes = await folder.changesDuring(async () => {
        await folder.write({ "new.md": "2", "../planted.md": "", "a/kept.md": "é" });
        await folder.remove("gone.md");
        await folder.link("out", "..", "folder");
      });
      expect(changes).toEqual(["../planted.md", "gone.md", "new.md", "out"]);
      expect([await folder.read("a/kept.md"), await folder.read("a")]).toEqual(["é", undefined]);
      const secret = await folder.read(folder.sibling);
      const messages = [{ text: secret }, { blob: btoa(secret) }, folder.above, undefined];
      expect(messages.map((it) => folder.isLeakedIn(it))).toEqual([true, true, false, false]);
    },
    async (t) => {
      expect(existsSync(roots[0])).toBe(false);
      async function prepare() {
        const folder = await scratchFolder(t);
        const env = starts.length === 0 ? { GIVEN: "1", FIRST: "yes" } : { GIVEN: "2" };
        return { folder, args: ["a b"], env, cwd: folder.root };
      }
      const look = async (_server, { folder }) => starts.push(await folder.read("start.json"));
      await inEachEra(t, look, prepare);
    },
  );
  expect(starts).toEqual(['[["a b"],"1","yes"]', '[["a b"],"2",null]']);
});
