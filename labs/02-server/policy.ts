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
  // TODO A7: Unknown tool -32601, denied tool -32600, bad arguments -32602.
  throw new Error("TODO A7");
}

/** What the specification describes, and the default. Hiding is this lab's choice. */
export function specPolicy(): ToolErrorPolicy {
  // TODO B1: Unknown tool -32602, denied tools hidden, bad arguments an `isError` result.
  // Then make `list`, `call` and `gate` in tools.ts honour "hide" and "isError".
  throw new Error("TODO B1");
}
