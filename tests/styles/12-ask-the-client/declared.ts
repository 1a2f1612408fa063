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
  const need = needs(method, params);
  if (!need) return undefined;
  const [name, parts] = need;
  const has = declared[name];
  let offered = isObject(has) ? Object.keys(has) : [];
  if (name === "elicitation" && isObject(has) && offered.length === 0) offered = ["form"];
  const lacking = parts.filter((part) => !offered.includes(part));
  if (isObject(has) && lacking.length === 0) return undefined;
  return { [name]: Object.fromEntries(lacking.map((part) => [part, {}])) };
}

/** Server: a question that the client did not declare fails at once, and is never sent. */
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

function needs(method: string, params: JsonObject): [string, string[]] | undefined {
  if (method === LIST_ROOTS) return ["roots", []];
  if (method === ELICIT) return ["elicitation", [String(params.mode ?? "form")]];
  if (method !== SAMPLE) return undefined;
  const parts = [];
  if ((params.includeContext ?? "none") !== "none") parts.push("context");
  if (params.tools || params.toolChoice) parts.push("tools");
  return ["sampling", parts];
}
