// What the starter lists. A test of the kit runs these checks on the starter, so they cannot drift.

import {
  brief,
  type Check,
  inAnyOrder,
  inEachEra,
  type JsonObject,
  type Tester,
} from "../../../grader/author.ts";

const part = { type: "string", description: "The name of the part" };

const TOOLS = [
  {
    name: "check_stock",
    description: "Says how many of a part are on the shelf.",
    inputSchema: { properties: { part }, required: ["part"] },
    outputSchema: { properties: { part: { type: "string" }, count: { type: "number" } } },
    annotations: { readOnlyHint: true },
  },
  {
    name: "take_parts",
    description: "Takes parts off the shelf.",
    inputSchema: {
      properties: {
        part,
        count: { type: "integer", minimum: 1, default: 1, description: "How many to take" },
      },
      required: ["part"],
    },
    annotations: { destructiveHint: true, openWorldHint: false },
  },
  { name: "stocktake", description: "Counts everything on the shelves." },
];

const RESOURCE = {
  name: "parts",
  uri: "stock://parts",
  description: "The names of all parts",
  mimeType: "application/json",
};

export const TEMPLATE = {
  name: "shelf-label",
  uriTemplate: "stock://parts/{part}",
  description: "The shelf label of one part",
  mimeType: "text/plain",
};

const PROMPT = {
  name: "reorder",
  description: "Draft an order for a part",
  arguments: inAnyOrder([
    { name: "part", description: "The part to order", required: true },
    { name: "supplier", description: "Who to order from", required: false },
  ]),
};

/** Compares names first and then item by item, so that the message names the one difference. */
function expectList(
  t: Tester,
  listed: JsonObject[],
  wanted: { name: string }[],
  kind: string,
): void {
  const names = listed.map(({ name }) => name);
  t.match(names, inAnyOrder(wanted.map(({ name }) => name)), `The list of ${kind} names`);
  for (const item of wanted)
    t.match(
      listed.find(({ name }) => name === item.name),
      item,
      `The ${kind} ${item.name}`,
    );
}

export const surface: Check[] = [
  {
    id: "same-identity",
    title: "Name, version, instructions and capabilities are as before",
    category: "lifecycle",
    points: 1,
    about: "stockroom.ts createStockroom",
    keeps: true,
    rule: brief("The server says the same of itself as before."),
    hints: {
      nudge: "`new McpServer` takes two arguments in both versions.",
      outline: "Keep `{ name, version }` and `{ instructions }` as the starter has them.",
    },
    run: (t) =>
      inEachEra(t, async ({ greeting, info }) => {
        const instructions = "Check the stock of a part before you take any.";
        const capabilities = { tools: {}, resources: {}, prompts: {}, completions: {} };
        t.match(greeting, { instructions, capabilities }, "What the server says of itself");
        t.match(info, { name: "stockroom", version: "1.4.0" }, "The server's identity");
      }),
  },
  {
    id: "same-tools",
    title: "The tools are listed as before",
    category: "primitives",
    points: 2,
    about: "stockroom.ts addTools",
    keeps: true,
    rule: brief("The tools keep their names, descriptions, schemas and annotations."),
    hints: {
      nudge: "Each positional argument of `server.tool` needs a key in the new options object.",
      outline:
        "`registerTool(name, { description, inputSchema, outputSchema, annotations }, handler)`.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        expectList(t, await server.firstPage("tools"), TOOLS, "tool");
      }),
  },
  {
    id: "same-resources",
    title: "The resource and the template are listed as before",
    category: "primitives",
    points: 1,
    about: "stockroom.ts addResources",
    keeps: true,
    rule: brief(
      "The resource and the template keep their names, URIs, descriptions and MIME types.",
    ),
    hints: {
      nudge: "Only the method's name changes here.",
      outline: "`registerResource(name, uriOrTemplate, { description, mimeType }, callback)`.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        expectList(t, await server.firstPage("resources"), [RESOURCE], "resource");
        expectList(t, await server.firstPage("resourceTemplates"), [TEMPLATE], "template");
      }),
  },
  {
    id: "same-prompts",
    title: "The prompt is listed as before",
    category: "primitives",
    points: 1,
    about: "stockroom.ts addPrompts",
    keeps: true,
    rule: brief("The prompt keeps its name, description and arguments."),
    hints: {
      nudge: "A prompt's schema has another key than a tool's.",
      outline: "`registerPrompt(name, { description, argsSchema: z.object({ … }) }, handler)`.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        expectList(t, await server.firstPage("prompts"), [PROMPT], "prompt");
      }),
  },
];
