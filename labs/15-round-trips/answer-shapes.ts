// Given: what a well-formed answer to each kind of question looks like.

import { isObject, type JsonObject } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "../02-server/matching.ts";
import { ELICIT, LIST_ROOTS, SAMPLE } from "../12-ask-the-client/questions.ts";
import type { InputRequest } from "./rounds.ts";

/** Whether `response` answers this question. A refusal does; a wrongly filled form does not. */
export function fits({ method, params }: InputRequest, response: unknown): response is JsonObject {
  if (!isObject(response)) return false;
  switch (method) {
    case ELICIT: {
      if (response.action !== "accept") {
        return response.action === "decline" || response.action === "cancel";
      }
      const form = params?.requestedSchema;
      return !isObject(form) || !schemaProblem(form, response.content ?? {});
    }
    case SAMPLE:
      return typeof response.model === "string" && [response.content].flat().every(isObject);
    case LIST_ROOTS:
      return Array.isArray(response.roots);
    default:
      return false;
  }
}
