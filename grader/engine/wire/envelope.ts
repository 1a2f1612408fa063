import { isId, isObject, type Json, type JsonObject, show } from "./json.ts";
import { type Finding, finding } from "./rules.ts";

/** Judges one text as JSON-RPC, without its history. `message` is its value, if it is JSON. */
export function envelopeFinding(text: string, message: Json): Finding | undefined {
  if (Array.isArray(message)) return finding("envelope", "This is a batch, and MCP has none.");
  if (!isObject(message)) {
    const advice = "If it is a log line, it was meant for stderr.";
    return finding("not-a-message", `${show(text)} is not a JSON-RPC message. ${advice}`);
  }
  if (message.jsonrpc !== "2.0") {
    return finding("envelope", `jsonrpc should be "2.0", but is ${show(message.jsonrpc)}.`);
  }
  return "method" in message ? callFinding(message) : responseFinding(message);
}

function callFinding({ method, id, params }: JsonObject): Finding | undefined {
  if (typeof method !== "string") return finding("envelope", "method should be a string.");
  if (id !== undefined && method.startsWith("notifications/")) {
    return finding("notification-id", `${method} has an id, which makes it a request.`);
  }
  if (id !== undefined && !isId(id)) {
    return finding("request-id", `The id of ${method} is ${show(id)}.`);
  }
  if (params !== undefined && !isObject(params)) {
    return finding("params-shape", `The params of ${method} are ${show(params)}, not an object.`);
  }
  return undefined;
}

function responseFinding({ result, error }: JsonObject): Finding | undefined {
  if ((result === undefined) === (error === undefined)) {
    const has = result === undefined ? "neither a result nor an error" : "a result and an error";
    return finding("response-shape", `This response has ${has}.`);
  }
  if (error === undefined) {
    if (isObject(result)) return undefined;
    return finding("response-shape", `The result is ${show(result)}, not an object.`);
  }
  if (Number.isInteger(error?.code) && typeof error?.message === "string") return undefined;
  return finding("error-shape", `The error ${show(error)} needs an integer code and a message.`);
}
