import { join } from "node:path";
import { esbuild, REQUIRE_BANNER } from "../../grader/engine/build/cache.js";
import { SOLUTIONS } from "../../grader/engine/course/paths.ts";

/** A lab's reference server as one file, which any Node starts. */
export async function bundledServer(labFolder: string, into: string): Promise<string> {
  const outfile = join(into, `${labFolder}.mjs`);
  await esbuild().build({
    entryPoints: [join(SOLUTIONS, labFolder, "main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: REQUIRE_BANNER },
  });
  return outfile;
}
