import { execa } from "execa";
import { ROOT } from "../engine/course/paths.ts";

/** `npm test`, for a shell in which `npm` cannot be typed: PowerShell refuses npm.ps1 by default. */
export async function test(): Promise<void> {
  const { exitCode } = await execa("npm", ["test"], { cwd: ROOT, stdio: "inherit", reject: false });
  process.exitCode = exitCode ?? 2;
}
