// The one tool that both servers offer, so that both check the same arguments in the same way.

export const ORDER_SCHEMA = {
  type: "object" as const,
  properties: {
    item: { type: "string" as const, minLength: 1 },
    count: { type: "integer" as const, minimum: 1 },
  },
  required: ["item", "count"],
};

export function order({ item, count }: Record<string, unknown>) {
  return { content: [{ type: "text" as const, text: `${count} x ${item}` }] };
}
