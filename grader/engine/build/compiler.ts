import type { BuildOptions, OutputFile } from "esbuild";
import { esbuild } from "./cache.js";

export const BUILD_SECONDS = 15;

let queue: Promise<unknown> = Promise.resolve();

/**
 * Gives undefined if the source made esbuild crash or stall, as a chain of 100,000 operators does.
 * Builds share esbuild's process, so they take turns: a crash then belongs to the one that ran.
 */
export function compile(options: BuildOptions): Promise<OutputFile[] | undefined> {
  const result = queue.then(() => compileNow(options));
  queue = result.catch(() => {});
  return result;
}

async function compileNow(options: BuildOptions): Promise<OutputFile[] | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const tooSlow = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), BUILD_SECONDS * 1000);
  });
  const building = esbuild()
    .build({ ...options, write: false })
    .catch((error: Error) => {
      // Only a build that ran to its end has a list of errors.
      if ("errors" in error || !error.message.startsWith("The service")) throw error;
    });
  const built = await Promise.race([building, tooSlow]).finally(() => clearTimeout(timer));
  if (!built) await esbuild().stop();
  return built?.outputFiles;
}
