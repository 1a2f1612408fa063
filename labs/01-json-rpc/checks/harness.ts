import {
  errorResponse,
  notification,
  okResponse,
  parse as parseText,
  request,
} from "../jsonrpc.ts";

const builders = { request, notification, okResponse, errorResponse };

export type Builder = keyof typeof builders;

/** A built message as it would go on the wire, and whether it had an `id` key before. */
export function build(builder: Builder, args: unknown[]) {
  const message = Reflect.apply(builders[builder], undefined, args);
  return {
    text: JSON.stringify(message) ?? "",
    hasIdKey: Object.keys(message ?? {}).includes("id"),
  };
}

export function parse(text: string): string {
  return JSON.stringify(parseText(text)) ?? "";
}
