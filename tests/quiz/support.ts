import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import type { Question } from "../../grader/quiz/index.ts";

export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "mcplab quiz "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name: string, content: string | Buffer): string {
  const file = join(scratch(), name);
  writeFileSync(file, content);
  return file;
}

export function copyOfFinal(): string {
  const folder = scratch();
  cpSync(join(ROOT, "course/final"), folder, { recursive: true });
  return folder;
}

export const rightAnswer = ({ key }: Question): string => key.answer.join(" ");

export function wrongAnswer({ kind, options, key }: Question): string {
  if (kind === "code") return "7";
  if (kind === "order") return key.answer.toReversed().join(" ");
  return options.find(({ label }) => !key.answer.includes(label))?.label ?? "a";
}
