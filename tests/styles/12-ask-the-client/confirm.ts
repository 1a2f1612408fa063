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
  const answer = await context.ask(ELICIT, { requestedSchema, message, mode: "form" });
  switch (answer.action) {
    case "decline":
    case "cancel":
      return { action: answer.action };
    case "accept": {
      const content = (answer.content ?? {}) as JsonObject;
      const flaw = schemaProblem(requestedSchema, content);
      if (flaw) throw new TypeError(`Badly filled in: ${flaw}`);
      return { content, action: "accept" };
    }
    default:
      throw new TypeError("That is no answer to a form");
  }
}

/** Guards a destructive tool. `describe` says what one call would do, as a question. */
export function confirmed(
  describe: (args: JsonObject) => string,
  handler: ToolHandler,
): ToolHandler {
  return async (args, context) => {
    const answer = await elicit(context, describe(args), CONFIRM_FORM).catch(() => undefined);
    const yes = answer?.action === "accept" && answer.content?.confirm === true;
    return yes && !context.signal.aborted ? handler(args, context) : toolError("Left as it was.");
  };
}
