// Stops a process at the Nth change that it makes to the disk. As a preload, it takes N from
// KILL_AT_STEP and kills the process for real.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const CHANGES = ["writeFile", "mkdir", "rename", "unlink", "rmdir", "rm", "chmod", "copyFile"];

/** Calls `before(step, name)` ahead of each change. Returns the function that ends this. */
export function watchSteps(before) {
  const originals = CHANGES.map((name) => [`${name}Sync`, fs[`${name}Sync`]]);
  let step = 0;
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      before(step++, name);
      return original(...args);
    };
  }
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, Object.fromEntries(originals));
    syncBuiltinESMExports();
  };
}

const { KILL_AT_STEP } = process.env;
if (KILL_AT_STEP) {
  const names = [];
  watchSteps((step, name) => {
    names.push(name);
    if (step === Number(KILL_AT_STEP)) process.kill(process.pid, "SIGKILL");
  });
  process.on("exit", () => console.error(`steps: ${names}`));
}
