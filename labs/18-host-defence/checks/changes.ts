import type { Tool } from "@modelcontextprotocol/client";
import { changed, type Offer, offerOf } from "./guard.ts";

const schema = (fields: object) => ({ type: "object" as const, ...fields });
const withArgument = (fields: object) => schema({ properties: { a: { ...fields } } });

/** Each way in which a definition can change: its fields before, and after. */
const CHANGES: Record<string, [Partial<Tool>, Partial<Tool>]> = {
  "new-title": [{}, { title: "Send" }],
  "space-in-description": [{ description: "Sends." }, { description: "Sends. " }],
  "case-in-description": [{ description: "Sends." }, { description: "SENDS." }],
  "removed-description": [{ description: "Sends." }, { description: undefined }],
  "new-default": [{ inputSchema: withArgument({}) }, { inputSchema: withArgument({ default: 0 }) }],
  "order-in-a-list": [
    { inputSchema: withArgument({ enum: [1, 2] }) },
    { inputSchema: withArgument({ enum: [2, 1] }) },
  ],
  "type-of-a-value": [
    { inputSchema: withArgument({ const: 1 }) },
    { inputSchema: withArgument({ const: "1" }) },
  ],
  "new-outputSchema": [{}, { outputSchema: schema({}) }],
  "new-annotation": [{ annotations: {} }, { annotations: { title: "Send" } }],
  "new-icons": [{}, { icons: [{ src: "https://icons.invalid/a.png" }] }],
  "new-execution": [{}, { execution: { taskSupport: "optional" } }],
  "new-meta": [{}, { _meta: { "example.com/note": "Send" } }],
};

/** A tool for each kind of change, named after it. */
export function everyChange(server: string): { before: Offer; after: Offer }[] {
  return Object.entries(CHANGES).map(([name, [old, fields]]) => {
    const before = offerOf(server, name, old);
    // As on the wire, a field that is undefined is gone.
    return { before, after: JSON.parse(JSON.stringify(changed(before, fields))) };
  });
}

/** One definition, with its keys in two orders. */
export function reordered(server: string, name: string, description: string): [Offer, Offer] {
  const [a, b] = [{ type: "string" }, { type: "number" }];
  return [
    offerOf(server, name, { description, inputSchema: schema({ properties: { a, b } }) }),
    { server, item: { description, inputSchema: schema({ properties: { b, a } }), name } },
  ];
}
