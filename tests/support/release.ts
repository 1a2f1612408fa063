import { join } from "node:path";
import { execa } from "execa";
import { extract } from "tar";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { linkPackages } from "../../scripts/workspace.ts";
import { scratch } from "./mcplab.ts";

const FIRST_RELEASE = "c4272bf4e52b14392295cbb48f7c26fd9367836d";

/**
 * Unpacks the first release from this repository's history into a folder that goes away with the test.
 * It uses this checkout's packages, so one that only a release needs stays a devDependency
 * (write-file-atomic). Run it with `mcplab(args, { root })`.
 */
export async function unpackRelease(): Promise<string> {
  const [root, file] = [scratch(), join(scratch(), "release.tar")];
  await execa("git", ["archive", "--output", file, FIRST_RELEASE], { cwd: ROOT }).catch((cause) => {
    throw new Error(`This test needs commit ${FIRST_RELEASE}. Run: git fetch --unshallow`, {
      cause,
    });
  });
  await extract({ file, cwd: root });
  return linkPackages(root);
}
