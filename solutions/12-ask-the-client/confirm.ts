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
  // #region TODO 3: Ask ELICIT, and believe no more of the answer than you have checked.
  // For "decline" and "cancel", return the `action` alone. For "accept", return it with the
  // `content` (`{}` if absent), if that fits the schema (`schemaProblem`). Otherwise throw.
  const { action, content = {} } = await context.ask(ELICIT, { message, requestedSchema });
  if (action === "decline" || action === "cancel") return { action };
  if (action !== "accept") throw new Error(`The client answered with an unknown action: ${action}`);

  const problem = schemaProblem(requestedSchema, content);
  if (problem) throw new Error(`The answer does not fit the form: ${problem}`);
  return { action, content: content as JsonObject };
  // #endregion
}

/** Guards a destructive tool. `describe` says what one call would do, as a question. */
export function confirmed(
  describe: (args: JsonObject) => string,
  handler: ToolHandler,
): ToolHandler {
  return async (args, context) => {
    // #region TODO 4: Ask `describe(args)` with CONFIRM_FORM, and run the handler only on a yes.
    // That is "accept" with `confirm: true`. Anything else, a failure to ask included, leaves the
    // deed undone, and the model must learn that: the call ends with `isError`, from a `toolError`
    // or from a plain exception. Ask on every call.
    // A call may be cancelled just as the yes arrives, so look at `context.signal` last.
    const { action, content } = await elicit(context, describe(args), CONFIRM_FORM);
    if (action === "cancel") return toolError("Nothing was done: the user did not answer.");
    if (!content?.confirm) return toolError("Nothing was done: the user said no.");
    context.signal.throwIfAborted();
    return handler(args, context);
    // #endregion
  };
}
