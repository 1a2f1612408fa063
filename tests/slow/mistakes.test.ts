import { describe, expect, test } from "vitest";
import { labNames, loadLab } from "../../grader/engine/course/catalogue.ts";
import { rubric } from "../../grader/engine/score/points.ts";
import { FAULTY_SERVER } from "../doctor/support.ts";
import { edited, graded } from "../support/code.ts";
import { scratchFile } from "../support/files.ts";
import { mcplab } from "../support/mcplab.ts";
import { mistakesOf } from "../support/mistakes.ts";
import listed from "./listed-mistakes.json" with { type: "json" };

async function expectCaught(folder, { fails, says, edits, place }) {
  // A check that `keeps` something working scores only if some other check passes.
  const needsAll = rubric(await loadLab(folder)).some(
    ({ id, keeps }) => keeps && fails.includes(id),
  );
  const only = needsAll ? undefined : fails;
  const { checks, seed } = await graded(folder, edited(folder, ...edits), { only });

  const named = fails.map((id) => checks.find((check) => check.id === id));
  const context = `${place}, seed ${seed}`;
  const statuses = named.map((check) => check?.status);
  expect(statuses, context).toEqual(fails.map(() => "fail"));
  expect(named[0].message, context).not.toMatch(/does not build/);
  expect(named[0].message, context).toMatch(says);
  return named[0].location;
}

const labs = labNames().map(({ folder }) => ({ folder, mistakes: mistakesOf(folder) }));

// `-t listed:` runs the mistakes from public bug reports, which listed-mistakes.json names.
for (const { folder, mistakes } of labs) {
  describe(folder, () => {
    const misplaced = [];
    for (const mistake of mistakes) {
      const mark = listed.includes(mistake.slug) ? "listed: " : "";
      test(mark + mistake.slug, async () => {
        const location = await expectCaught(folder, mistake);
        const isPlaced = mistake.edits.some(({ file }) => location?.includes(`/${file}:`));
        if (!isPlaced) misplaced.push(`${mistake.slug}: ${location}`);
      });
    }

    test("nine in ten are placed in the edited file, without the reference's help", () => {
      expect(misplaced.length, misplaced.join("\n")).toBeLessThanOrEqual(mistakes.length / 10);
    });
  });
}

const config = (name, text) => ["--config", scratchFile(name, text)];
const DESKTOP = "claude_desktop_config.json";
const listing = (args) => `{"mcpServers": {"notes": {"command": "node", "args": [${args}]}}}`;

/** Doctor's arguments for the mistakes that no lab leaves room for. */
const OUTSIDE_LABS = {
  // JSON.stringify never writes 1.0.
  "integer-id-as-float": () => ["--", process.execPath, FAULTY_SERVER, "integer-id-as-float"],
  // Students return a host's entry as an object, and write no file.
  "config-invalid-json": () => config(DESKTOP, listing('"-v",')),
  "config-backslashes": () => config(DESKTOP, listing('"C:\\Users\\server.js"')),
  "config-bom": () => config(DESKTOP, `\uFEFF${listing('"-v"')}`),
  "config-wrong-file": () => config("settings.json", listing('"-v"')),
};

const inLabs = labs.flatMap(({ mistakes }) => mistakes.map(({ slug }) => slug));

for (const slug of listed.filter((slug) => !inLabs.includes(slug))) {
  test(`listed: ${slug} has no wrong solution, and doctor finds it`, async () => {
    expect(Object.keys(OUTSIDE_LABS), "Add it to a lab's mistakes.txt").toContain(slug);
    const { stdout } = await mcplab(["doctor", "--json", ...OUTSIDE_LABS[slug]()]);
    expect(JSON.parse(stdout).findings.map(({ rule }) => rule)).toContain(slug);
  });
}
