import {
  errorResponse,
  notification,
  okResponse,
  parse as parseText,
  request,
  validate as validateValue,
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

/** The message of one call, as it is after the builder has been called again. */
export function buildTwice(builder: Builder, first: unknown[], second: unknown[]): string {
  const message = Reflect.apply(builders[builder], undefined, first);
  Reflect.apply(builders[builder], undefined, second);
  return JSON.stringify(message) ?? "";
}

export function validate(value: unknown): string {
  return JSON.stringify(validateValue(value)) ?? "";
}

export function parse(text: string): string {
  return JSON.stringify(parseText(text)) ?? "";
}
