import { isObject, type RequestId } from "./messages.ts";

export const legalId = (id: unknown): id is RequestId =>
  typeof id === "string" || Number.isInteger(id);

/** The name of the first part that is wrong, or null. */
export function flawOf(value: unknown): string | null {
  if (!isObject(value) || value.jsonrpc !== "2.0") return "envelope";
  const has = (key: string) => Object.hasOwn(value, key);
  if (has("method")) {
    if (typeof value.method !== "string") return "method";
    if (has("params") && !isObject(value.params)) return "params";
    return has("id") && !legalId(value.id) ? "id" : null;
  }
  if (has("result") === has("error")) return "outcome";
  if (has("result")) return legalId(value.id) && isObject(value.result) ? null : "result";
  const { error, id } = value;
  if (!isObject(error) || !Number.isInteger(error.code) || typeof error.message !== "string")
    return "error";
  return legalId(id ?? 0) ? null : "id";
}
