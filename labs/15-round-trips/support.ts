// Given: lab 12's capability test, with the error that 2026-07-28 has for it.

import { type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import { missingCapability } from "../12-ask-the-client/declared.ts";
import { ELICIT, LIST_ROOTS, SAMPLE } from "../12-ask-the-client/questions.ts";
import { ModernErrorCode } from "../14-stateless/modern.ts";
import type { InputRequest } from "./rounds.ts";

/** Throws unless this is one of the three questions, and this request's client has declared it. */
export function requireSupport(context: Context, { method, params }: InputRequest): void {
  if (![ELICIT, SAMPLE, LIST_ROOTS].includes(method)) {
    throw new Error(`${method} is not a request for input`);
  }
  const missing = missingCapability(context.client.capabilities, method, params);
  if (missing) throw capabilityError(missing);
}

/** Tells a client what it would have to declare. */
export function capabilityError(requiredCapabilities: JsonObject): RpcError {
  const message = `The client has not declared ${JSON.stringify(requiredCapabilities)}`;
  return new RpcError(ModernErrorCode.MissingClientCapability, message, { requiredCapabilities });
}
