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
  return { badArguments: ErrorCode.InvalidParams, deniedTool: -32600, unknownTool: -32601 };
}

/** What the specification describes, and the default. Hiding is this lab's choice. */
export function specPolicy(): ToolErrorPolicy {
  return { badArguments: "isError", deniedTool: "hide", unknownTool: -32602 };
}
