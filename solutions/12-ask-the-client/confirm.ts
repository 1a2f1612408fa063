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
  // #region TODO 3: Send the form to the client as ELICIT, and return an answer that can be trusted.
  // An accepted form has `content` that fits the schema, where absent content counts as `{}`. A
  // declined or cancelled one has only its `action`. Any program can be the client, so throw for
  // every other answer. `schemaProblem` is given.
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
    // #region TODO 4: Ask `describe(args)` with CONFIRM_FORM, and run the handler only after a yes.
    // A yes is "accept" with `confirm: true`, and counts for one call. In every other case the
    // handler does not run, and the model must learn that from a result with `isError` (a
    // `toolError` or a plain exception). The handler also never starts for a call that has been
    // cancelled (`context.signal`), whatever the answer was.
    const { action, content } = await elicit(context, describe(args), CONFIRM_FORM);
    if (action === "cancel") return toolError("Nothing was done: the user did not answer.");
    if (!content?.confirm) return toolError("Nothing was done: the user said no.");
    context.signal.throwIfAborted();
    return handler(args, context);
    // #endregion
  };
}
