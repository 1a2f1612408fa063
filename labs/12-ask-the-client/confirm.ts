import type { JsonObject } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "../02-server/matching.ts";
import type { Context } from "../02-server/seams.ts";
import { type ToolHandler, toolError } from "../02-server/tools.ts";
import { ELICIT, type ElicitResult, type FormSchema } from "./questions.ts";

/** No default: a client fills defaults in, and a yes must come from the person. */
export const CONFIRM_FORM: FormSchema = {
  type: "object",
  properties: { confirm: { type: "boolean", title: "Go ahead?" } },
  required: ["confirm"],
};

/** For handlers: has the person fill in a form. Never ask for a secret this way. */
export async function elicit(
  context: Context,
  message: string,
  requestedSchema: FormSchema,
): Promise<ElicitResult> {
  // TODO 3: Ask ELICIT, and believe no more of the answer than you have checked.
  // For "decline" and "cancel", return the `action` alone. For "accept", return it with the
  // `content` (`{}` if absent), if that fits the schema (`schemaProblem`). Otherwise throw.
  throw new Error("TODO 3");
}

/** Guards a destructive tool. `describe` says what one call would do, as a question. */
export function confirmed(
  describe: (args: JsonObject) => string,
  handler: ToolHandler,
): ToolHandler {
  return async (args, context) => {
    // TODO 4: Ask `describe(args)` with CONFIRM_FORM, and run the handler only on a yes.
    // That is "accept" with `confirm: true`. Anything else, a failure to ask included, leaves the
    // deed undone, and the model must learn that: the call ends with `isError`, from a `toolError`
    // or from a plain exception. Ask on every call.
    // A call may be cancelled just as the yes arrives, so look at `context.signal` last.
    throw new Error("TODO 4");
  };
}
