const NODE = "node@24.24.0";

/** Arguments that make npx fetch a tool, once, together with the newer Node that it needs. */
export function withNewerNode(tool: string): string[] {
  return ["--yes", "--prefer-offline", "--loglevel=error", "-p", NODE, "-p", tool];
}
