import { ErrorCode } from "../01-json-rpc/messages.ts";

/** How a server refuses a tool call. A number is the code of a JSON-RPC error. */
export interface ToolErrorPolicy {
  unknownTool: number;
  /** "hide": leave the tool out of the list, and refuse it exactly as if it did not exist. */
  deniedTool: number | "hide";
  /** "isError": answer with a result that says what is wrong, so that the model can try again. */
  badArguments: number | "isError";
}

/** What many tutorials and older servers do. */
export function classicPolicy(): ToolErrorPolicy {
  // #region TODO A7: Describe the `classic` policy, from the table in the brief.
  // Each code has a name in `ErrorCode`.
  return {
    unknownTool: ErrorCode.MethodNotFound,
    deniedTool: ErrorCode.InvalidRequest,
    badArguments: ErrorCode.InvalidParams,
  };
  // #endregion
}

/** What the specification describes, and the default. Hiding is this lab's choice. */
export function specPolicy(): ToolErrorPolicy {
  // #region TODO B1: Describe the `spec` policy, from the table in part B of the brief.
  // It has two choices that are not codes. Your code in tools.ts must now follow those too.
  return { unknownTool: ErrorCode.InvalidParams, deniedTool: "hide", badArguments: "isError" };
  // #endregion
}
