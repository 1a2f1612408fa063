// The tools of a server under test, as tools/list gives them.

import type { Setup } from "./server.ts";
import type { Fault } from "./variants.ts";

export const MAX_SEATS = 4;
export const EXTRA_TOOL = "opening_hours";

const STRING = { type: "string" };
const INTEGER = { type: "integer" };

export function definitions(setup: Setup, has: (fault: Fault, where: string) => boolean): object[] {
  const { style, word } = setup;

  function described(name: string): { description?: string } {
    if (has("undescribed", name)) return {};
    return { description: has("emptyDescription", name) ? "" : `The ${name} of theatre ${word}.` };
  }

  function closed(properties: object): object {
    const required = Object.keys(properties);
    const more = style.elaborates && { theatre: STRING };
    return {
      type: "object",
      properties: { ...properties, ...more },
      required,
      additionalProperties: false,
    };
  }

  function tool(name: string, input: Record<string, object>, output: object, isReading = false) {
    const fields = Object.entries(input).map(([key, it]) => [key, { ...it, ...described(key) }]);
    const readOnlyHint = isReading !== has("wrongHint", name);
    const hints = readOnlyHint || style.spellsOut ? { readOnlyHint } : undefined;
    return {
      name,
      title: style.elaborates ? `${word}: ${name}` : undefined,
      ...described(name),
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(fields),
        required: Object.keys(input),
      },
      outputSchema: has("noSchema", name) ? undefined : closed(output),
      annotations: style.elaborates ? { ...hints, openWorldHint: false } : hints,
    };
  }

  const shows = { type: "array", items: closed({ id: STRING, title: STRING, free: INTEGER }) };
  const booking = { ticket: STRING, show: STRING, seats: INTEGER };
  const seats = style.withholds
    ? { type: "number" }
    : { ...INTEGER, minimum: 1, maximum: MAX_SEATS };
  const cancelled = style.withholds ? { cancelled: { type: "boolean" } } : booking;
  const extra = {
    name: EXTRA_TOOL,
    inputSchema: { type: "object" },
    annotations: { readOnlyHint: true },
  };
  const tools = [
    tool("list_shows", {}, { shows }, true),
    tool("book_seats", { show: STRING, seats }, booking),
    tool("cancel_booking", { ticket: STRING }, cancelled),
    ...(style.extends ? [extra] : []),
  ].filter(({ name }) => !has("unlisted", name));
  return style.reverses ? tools.reverse() : tools;
}
