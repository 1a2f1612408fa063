// What the starter lists. A test of the kit runs these checks on the starter, so they cannot drift.

import {
  brief,
  checkGroup,
  exactly,
  fieldsOf,
  inAnyOrder,
  inEachEra,
  type JsonObject,
  oneOf,
  type Pattern,
  type Tester,
} from "../../../grader/author.ts";

const part = exactly({ type: "string", description: "The name of the part" });

/** The other keywords of an object's schema depend on the SDK's version. */
function objectWith(properties: Record<string, Pattern>, required: string[]) {
  return { properties, required: inAnyOrder(required) };
}

/** A hint that the starter leaves out may be spelled out, with the value that it has by default. */
function hints(given: Record<string, boolean> = {}) {
  const defaults = {
    readOnlyHint: oneOf(undefined, false),
    destructiveHint: oneOf(undefined, true),
    idempotentHint: oneOf(undefined, false),
    openWorldHint: oneOf(undefined, true),
  };
  return { ...defaults, ...given };
}

const TOOLS = [
  {
    name: "check_stock",
    description: "Says how many of a part are on the shelf.",
    inputSchema: objectWith({ part }, ["part"]),
    outputSchema: objectWith({ part: { type: "string" }, count: exactly({ type: "number" }) }, [
      "part",
      "count",
    ]),
    annotations: hints({ readOnlyHint: true }),
  },
  {
    name: "take_parts",
    description: "Takes parts off the shelf.",
    inputSchema: objectWith(
      {
        part,
        count: {
          type: "integer",
          minimum: 1,
          maximum: oneOf(undefined, Number.MAX_SAFE_INTEGER),
          default: 1,
          description: "How many to take",
        },
      },
      ["part"],
    ),
    outputSchema: undefined,
    annotations: hints({ destructiveHint: true, openWorldHint: false }),
  },
  {
    name: "stocktake",
    description: "Counts everything on the shelves.",
    inputSchema: { required: oneOf(undefined, []) },
    outputSchema: undefined,
    annotations: oneOf(undefined, hints()),
  },
];

const ARGUMENTS = { check_stock: ["part"], take_parts: ["part", "count"], stocktake: [] };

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

export const surface = checkGroup({ category: "primitives", points: 1, keeps: true }, [
  {
    id: "same-identity",
    title: "Name, version, instructions and capabilities are as before",
    category: "lifecycle",
    about: "stockroom.ts createStockroom",
    rule: brief("The server says the same of itself as before."),
    nudge: "`new McpServer` takes two arguments in both versions.",
    outline: "Keep `{ name, version }` and `{ instructions }` as the starter has them.",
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
    points: 2,
    about: "stockroom.ts addTools",
    rule: brief("The tools keep their names, descriptions, schemas and annotations."),
    nudge: "Each positional argument of `server.tool` needs a key in the new options object.",
    outline:
      "`registerTool(name, { description, inputSchema, outputSchema, annotations }, handler)`.",
    run: (t) =>
      inEachEra(t, async (server) => {
        const tools = await server.allPages("tools");
        expectList(t, tools, TOOLS, "tool");
        for (const [name, wanted] of Object.entries(ARGUMENTS)) {
          const { properties } = fieldsOf(tools.find((it) => it.name === name)?.inputSchema);
          const names = Object.keys(fieldsOf(properties));
          t.match(names, inAnyOrder(wanted), `The list of the arguments of ${name}`);
        }
      }),
  },
  {
    id: "same-resources",
    title: "The resource and the template are listed as before",
    about: "stockroom.ts addResources",
    rule: brief(
      "The resource and the template keep their names, URIs, descriptions and MIME types.",
    ),
    nudge: "Only the method's name changes here.",
    outline: "`registerResource(name, uriOrTemplate, { description, mimeType }, callback)`.",
    run: (t) =>
      inEachEra(t, async (server) => {
        expectList(t, await server.allPages("resources"), [RESOURCE], "resource");
        expectList(t, await server.allPages("resourceTemplates"), [TEMPLATE], "template");
      }),
  },
  {
    id: "same-prompts",
    title: "The prompt is listed as before",
    about: "stockroom.ts addPrompts",
    rule: brief("The prompt keeps its name, description and arguments."),
    nudge: "Which option holds a prompt's schema? It is not the same one as for a tool.",
    outline: "`registerPrompt(name, { description, argsSchema: z.object({ … }) }, handler)`.",
    run: (t) =>
      inEachEra(t, async (server) => {
        expectList(t, await server.allPages("prompts"), [PROMPT], "prompt");
      }),
  },
]);
