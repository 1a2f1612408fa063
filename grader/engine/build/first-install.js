// Plain JavaScript that needs no package, since bin/start.js uses it before there is one.
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../root.js";
import { setupError } from "./setup-problems.js";

const fs = process.getBuiltinModule("node:fs");

const MODULES = join(ROOT, "node_modules");
/** There from the start of an install to its end, so that one that was cut short is taken up again. */
const UNFINISHED = join(MODULES, ".mcplab-installing");

/** Installs the packages of a fresh clone, workspace or handout. */
export function installIfMissing() {
  if (!isMissing()) return;
  console.error("Installing packages. Only this first start needs the network…");
  fs.mkdirSync(MODULES, { recursive: true });
  fs.writeFileSync(UNFINISHED, "");
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  // On Windows the shell is cmd.exe, which runs npm.cmd whatever PowerShell's policy is.
  // npm prints to stderr here, since stdout may be JSON or a server's wire.
  const npm = spawnSync("npm install --no-save --include=dev --no-audit --no-fund", {
    cwd: ROOT,
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (npm.status !== 0) {
    throw setupError(
      "npm could not install the packages. Is its registry in reach? The next start tries again.",
    );
  }
  fs.rmSync(UNFINISHED, { force: true });
}

function isMissing() {
  if (fs.existsSync(MODULES)) return fs.existsSync(UNFINISHED);
  // A kit that npm has installed as a package finds its own packages in a folder above.
  if (basename(dirname(ROOT)) === "node_modules") return false;
  const above = createRequire(join(ROOT, "package.json")).resolve.paths("mcplab") ?? [];
  const { dependencies = {} } = JSON.parse(
    fs.readFileSync(join(ROOT, "package.json"), "utf8").trim(),
  );
  return Object.keys(dependencies).some(
    (name) => !above.some((it) => fs.existsSync(join(it, name))),
  );
}
