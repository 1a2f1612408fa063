import { isObject, type JsonObject } from "../01-json-rpc/messages.ts";
import type { Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import { ELICIT, LIST_ROOTS, SAMPLE } from "./questions.ts";

/**
 * What a client with the `declared` capabilities lacks for this question, written as capabilities:
 * `{ sampling: {} }`, say, or `{ elicitation: { url: {} } }`. Undefined if it may be asked.
 */
export function missingCapability(
  declared: JsonObject,
  method: string,
  params: JsonObject = {},
): JsonObject | undefined {
  // #region TODO 2: Name the capability and, inside it, each part that is needed and missing.
  //  - LIST_ROOTS needs `roots`.
  //  - SAMPLE needs `sampling`. `tools` or `toolChoice` in the params need its part `tools`, and
  //    an `includeContext` other than "none" its part `context`.
  //  - ELICIT needs the part of `elicitation` that `mode` names. No mode means "form", and
  //    `elicitation: {}` counts as `{ form: {} }`.
  // Any other method, such as `ping`, needs nothing.
  if (method === LIST_ROOTS) return lacking("roots", []);
  if (method === SAMPLE) {
    const { tools, toolChoice, includeContext = "none" } = params;
    return lacking("sampling", [
      ...(tools || toolChoice ? ["tools"] : []),
      ...(includeContext === "none" ? [] : ["context"]),
    ]);
  }
  if (method === ELICIT) {
    const { mode = "form" } = params;
    // Clients from before there were modes name none, and all of them can show a form.
    const namesModes = Object.keys(declared.elicitation ?? {}).length > 0;
    return lacking("elicitation", mode === "form" && !namesModes ? [] : [String(mode)]);
  }
  return undefined;

  function lacking(name: string, parts: string[]): JsonObject | undefined {
    const capability = declared[name];
    const missing = parts.filter((part) => !isObject(capability) || !isObject(capability[part]));
    if (isObject(capability) && missing.length === 0) return undefined;
    return { [name]: Object.fromEntries(missing.map((part) => [part, {}])) };
  }
  // #endregion
}

/** Wraps a Service: a question that the client did not declare fails at once, and is never sent. */
export function withDeclaredOnly(service: Service): Service {
  return wrapService(service, {
    dispatch(method, params, context) {
      const ask: Context["ask"] = async (question, details) => {
        const missing = missingCapability(context.client.capabilities, question, details);
        if (missing) throw new Error(`The client has not declared ${JSON.stringify(missing)}`);
        return context.ask(question, details);
      };
      return service.dispatch(method, params, { ...context, ask });
    },
  });
}
