import type { Rule } from "./lab.ts";

export const SPECIFICATION = "https://modelcontextprotocol.io/specification";

/** A rule of revision 2025-11-25. `page` is like "basic/index#notifications". */
export function legacy(page: string, says: string): Required<Rule> {
  return { says, url: `${SPECIFICATION}/2025-11-25/${page}` };
}

/** A rule of revision 2026-07-28. */
export function modern(page: string, says: string): Required<Rule> {
  return { says, url: `${SPECIFICATION}/2026-07-28/${page}` };
}

export function jsonRpc(anchor: string, says: string): Required<Rule> {
  return { says, url: `https://www.jsonrpc.org/specification#${anchor}` };
}

/** A rule that the lab's own brief states. */
export function brief(says: string): Rule {
  return { says };
}
