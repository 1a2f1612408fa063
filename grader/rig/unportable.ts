// A score does not depend on the system, so a case that only some systems can try costs nothing.

import { Failure } from "../engine/converse/failure.ts";
import type { Tester } from "../engine/converse/tester.ts";

/** Takes these steps only on these systems, and makes a warning of their failure. */
export async function unscoredOn(
  t: Tester,
  systems: NodeJS.Platform[],
  steps: () => Promise<unknown>,
): Promise<void> {
  if (!systems.includes(process.platform)) return;
  const outer = t.awkwardCase;
  try {
    await steps();
  } catch (error) {
    if (!(error instanceof Failure) || error.details.hung) throw error;
    const which = t.awkwardCase ? `It does not work for ${t.awkwardCase}. ` : "";
    t.warn(`${which}${error.message} Not every system can try this case, so it costs nothing.`);
    t.awkwardCase = outer;
  }
}
