/** From the strongest confinement to none at all. */
export const TOOLS = ["bubblewrap", "unshare", "user", "none"] as const;
export type Tool = (typeof TOOLS)[number];

export function isIsolating(tool: Tool): boolean {
  return tool === "bubblewrap" || tool === "unshare";
}
