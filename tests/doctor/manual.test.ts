// `npx vitest run tests/doctor/manual -u` writes the tables of rules into docs/doctor.md.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { WIRE_RULES } from "../../grader/engine/wire/rules.ts";
import * as definitionRules from "../../grader/workbench/doctor/definitions/rules.ts";
import { DECLARED_RULES, wireRule } from "../../grader/workbench/findings.ts";
import "../../grader/workbench/connect/http.ts";
import "../../grader/workbench/doctor/config/check.ts";
import "../../grader/workbench/doctor/examine.ts";

const MANUAL = join(ROOT, "docs/doctor.md");
const read = (file) => readFileSync(join(ROOT, file), "utf8");
const labs = labNames().map(({ id }) => id);
const wireRules = Object.keys(WIRE_RULES).map((id) => wireRule(id)(""));
const ownRules = DECLARED_RULES.map((rule) => rule(""));

function section(title, rules) {
  const rows = rules
    .toSorted((a, b) => labs.indexOf(a.lab) - labs.indexOf(b.lab) || (a.rule < b.rule ? -1 : 1))
    .map(({ rule, level, says, url, lab }) => {
      const text = says.replace(/_meta|\$\w+|\\\\/g, "`$&`");
      return `| \`${rule}\` | ${level} | [${text}](${url}) | ${lab} |`;
    });
  return [`### ${title}`, "", "| Rule | Level | Says | Lab |", "|-|-|-|-|", ...rows, ""].join("\n");
}

test("every rule has an id of its own, and names a lab", () => {
  const rules = [...wireRules, ...ownRules];
  expect(new Set(rules.map(({ rule }) => rule)).size).toBe(rules.length);
  for (const { lab } of rules) expect(labs).toContain(lab);
});

test("the manual lists every rule at its level", async () => {
  const isConfig = ({ rule }) => rule.startsWith("config-");
  const ofDesign = Object.values(definitionRules).map((rule) => rule("").rule);
  const isDesign = ({ rule }) => ofDesign.includes(rule);
  const [prose] = read("docs/doctor.md").split("\n### Every message\n");
  const tables = [
    section("Every message", wireRules),
    section(
      "Probes and connections",
      ownRules.filter((rule) => !isConfig(rule) && !isDesign(rule)),
    ),
    section("Tools for hosts and models", ownRules.filter(isDesign)),
    section("Config files", ownRules.filter(isConfig)),
  ];
  await expect([prose, ...tables].join("\n")).toMatchFileSnapshot(MANUAL);
});

test("the manual's example is the code as it stands", () => {
  const squeeze = (code) => code.replace(/\s+/g, " ").trim();
  const examples = [...read("docs/doctor.md").matchAll(/```[jt]s\n\/\/ (\S+)\n(.*?)```/gs)];
  expect(examples).toHaveLength(4);
  for (const [, file, code] of examples) expect(squeeze(read(file))).toContain(squeeze(code));
});
