const NODE = "node@24.24.0";

/** Arguments that make npx fetch tools, once, together with the newer Node that they need. */
export function withNewerNode(...tools: string[]): string[] {
  const packages = [NODE, ...tools].flatMap((name) => ["-p", name]);
  return ["--yes", "--prefer-offline", "--loglevel=error", ...packages];
}
