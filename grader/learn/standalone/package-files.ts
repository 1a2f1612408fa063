// A server package that needs nothing of the course. `template/` is one, and `from-lab/` holds what
// differs for a learner's own server. A handout has both, so they hold no lab's answer.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../engine/course/errors.ts";
import { ROOT } from "../../engine/course/paths.ts";
import { readFiles } from "../lab-files.ts";
import type { Files } from "../workspace/contents.ts";
import { jsonFile, jsonOf } from "../workspace/lock-file.ts";
import type { LabWork } from "./lab-work.ts";
import { packageName } from "./name.ts";

const NAME_IN_TEMPLATE = "my-server";
const TO_RUN = ["@modelcontextprotocol/server", "zod"];
const TO_DEVELOP = ["@modelcontextprotocol/client", "@types/node", "esbuild", "tsx", "typescript"];
const TO_READ_EXAMPLES = ["jsonc-parser"];

export function packageFiles(folderName: string, work?: LabWork): { name: string; files: Files } {
  const toRun = [...TO_RUN, ...(work?.packages ?? [])];
  const toDevelop = [...TO_DEVELOP, ...(work ? TO_READ_EXAMPLES : [])];
  const name = packageName(folderName, [...toRun, ...toDevelop]);

  const files = templateFiles("template", name);
  const dependencies = withVersions(toRun);
  const devDependencies = withVersions(toDevelop.filter((it) => !toRun.includes(it)));
  const manifest = JSON.parse(String(files.get("package.json")));
  files.set("package.json", jsonFile({ ...manifest, dependencies, devDependencies }));
  if (!work) return { name, files };

  const forLab = templateFiles("from-lab", name);
  const readme = `${files.get("README.md")}\n${forLab.get("README.md")}`;
  const all = new Map([...files, ...forLab, ["README.md", Buffer.from(readme)]]);
  for (const replaced of ["src/server.ts", "src/your-server.ts"]) all.delete(replaced);
  const clash = [...work.files.keys()].find((path) => all.has(path));
  if (clash)
    throw new UsageError(
      `Your file would be ${clash}, and the package has one of its own there. Rename yours.`,
    );
  return { name, files: new Map([...all, ...work.files]) };
}

function templateFiles(folder: string, name: string): Files {
  const files = readFiles(join(ROOT, "grader/learn/standalone", folder), () => true);
  return new Map(
    [...files].map(([path, content]) => [
      // `npm pack` would leave a .gitignore out of the kit.
      path === "gitignore" ? ".gitignore" : path,
      // With a CR after it, the first line of cli.ts would name a program that does not exist.
      Buffer.from(String(content).replaceAll("\r\n", "\n").replaceAll(NAME_IN_TEMPLATE, name)),
    ]),
  );
}

/** The versions that the course itself runs on. */
function withVersions(names: string[]): Record<string, string> {
  const kit = jsonOf(readFileSync(join(ROOT, "package.json")));
  const entries = names.toSorted().map((name) => {
    const version = kit?.dependencies?.[name] ?? kit?.devDependencies?.[name];
    if (typeof version === "string") return [name, version];
    throw new UsageError(
      `The server needs the package ${name}. First run here: npm install ${name}`,
    );
  });
  return Object.fromEntries(entries);
}
