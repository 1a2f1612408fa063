import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";
import { read, tree } from "../support/files.ts";

/** Until the test ends. */
export function pretendPlatform(value: NodeJS.Platform): void {
  const real = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value });
  onTestFinished(() => void Object.defineProperty(process, "platform", real));
}

/** Shell scripts that stand in for programs, with a PATH that finds them, and a log of their calls. */
export function fakePrograms(scripts: Record<string, string>) {
  const folder = tree({ calls: "" });
  for (const [name, body] of Object.entries(scripts)) {
    tree({ [name]: `#!/bin/sh\necho "${name} $*" >> "${folder}/calls"\n${body}\n` }, folder);
    chmodSync(join(folder, name), 0o755);
  }
  return {
    folder,
    PATH: folder + delimiter + process.env.PATH,
    calls: () => read(folder, "calls").split("\n").filter(Boolean),
  };
}
