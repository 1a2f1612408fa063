/** Something inside student code that the wire would not show. */
export interface Diagnostic {
  /**
   * "todo": an unfilled TODO ran. "caught": a `catch` swallowed what looks like a bug.
   * "promise": a Promise was turned into JSON or text.
   */
  kind: "todo" | "caught" | "promise";
  message: string;
  stack: string;
}

/** A process that has no control channel writes its diagnostics to stderr, after this. */
export const DIAGNOSTIC_PREFIX = "\u0000mcplab-diagnostic ";

declare global {
  var __mcplabDiagnostic: ((diagnostic: Diagnostic) => void) | undefined;
}
