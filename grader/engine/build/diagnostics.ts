/** Something inside student code that the wire would not show. */
export interface Sign {
  /** "todo": an unfilled TODO ran. "caught": a `catch` swallowed what looks like a bug. */
  kind: "todo" | "caught";
  message: string;
  stack: string;
}

/** A process that has no control channel writes its signs to stderr, after this. */
export const SIGN_PREFIX = "\u0000mcplab-sign ";

declare global {
  var __mcplabSign: ((sign: Sign) => void) | undefined;
}
