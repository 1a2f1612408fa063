import {
  anyList,
  brief,
  type Check,
  exactly,
  inAnyOrder,
  type Json,
  modern,
  namedServer,
  type ScriptedServer,
  show,
  someTool,
  type Tester,
  textOf,
  textResult,
} from "../../../grader/author.ts";
import { owned, toolboxOf } from "./fixtures.ts";

/** As in the student's model.ts. */
const MODEL_TOOL_NAME = /^[A-Za-z0-9_-]{1,64}$/;

/** Servers whose names, and whose tools' names, collide in every way that a host must survive. */
export function collidingServers(t: Tester) {
  const [a, b, word] = [t.random.name(), t.random.name(), t.random.name()];
  const long = word.padEnd(120, "x");
  const names = {
    [a]: [word, `${b}__${word}`, `${word}.get`, `${word}_get`, `${long}1`, `${long}2`],
    [`${a}__${b}`]: [word],
    [`my ${b} 😀.é`]: [word],
    [a.padEnd(70, "x")]: [word, `${word}.get.all`],
  };
  return Object.entries(names).map(([name, tools], index) =>
    namedServer(t, {
      name,
      speaks: index === 1 ? "legacy" : "both",
      tools: tools.map((each) => someTool(t, each)),
      on: { "tools/call": (params) => textResult(`${name} ran ${textOf(params.name)}`) },
    }),
  );
}

/** Fails unless each tool is offered once, under a name that fits. Returns the names, by tool. */
export function namesIn(t: Tester, offer: Json, servers: ScriptedServer[]): string[] {
  const tools = servers.flatMap(owned);
  const offered = t.match(offer, anyList, "The offer");
  t.match(offered.length, tools.length, "The number of tools in the offer");
  const names = tools.map(({ server, item }) => {
    const found = offered.find((it) => it?.description === item.description);
    t.assert(found, `No tool in the offer has the description of ${item.name} of ${server}.`);
    const isValid = MODEL_TOOL_NAME.test(textOf(found?.name));
    t.assert(isValid, `A model API would refuse the name ${show(found?.name, 200)}.`);
    return textOf(found?.name);
  });
  for (const [index, { server, item }] of tools.entries()) {
    const [name = "", usual] = [names[index], `${server}__${item.name}`];
    t.assert(names.indexOf(name) === index, `Two tools are offered as ${show(name)}.`);
    const isFree = MODEL_TOOL_NAME.test(usual) && !names.includes(usual);
    t.assert(!isFree, `${show(usual)} fits and is free, but that tool is called ${show(name)}.`);
  }
  return names;
}

export const offering: Check[] = [
  {
    id: "offers-tools",
    title: "The model is offered each tool, with its description and schema",
    category: "primitives",
    points: 2,
    about: "3",
    rule: brief(
      "A tool is offered as server__tool, with its description and input schema unchanged.",
    ),
    nudge: "The description and the schema are all that the model knows of a tool.",
    outline:
      "Await `this.servers.tools()`, and start a new `this.offered`. For each `{ server, item " +
      "}`, make the name `server__tool`, store the pair under it, and return `{ name, " +
      "description, inputSchema }`.",
    async run(t) {
      const inputSchema = {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        type: "object",
        properties: { size: { $ref: "#/$defs/size", default: 0 } },
        $defs: { size: { type: "integer", minimum: 0 } },
        required: ["size"],
        additionalProperties: false,
      };
      const description = `${t.random.text()}\n\n`.repeat(200);
      const detailed = { ...someTool(t), title: t.random.text(), description, inputSchema };
      const bare = { name: t.random.name(), title: "Bare", inputSchema: { type: "object" } };
      const servers = [
        namedServer(t, { speaks: "legacy", tools: [someTool(t), detailed] }),
        namedServer(t, { speaks: "both", tools: [bare, { ...someTool(t), description: "" }] }),
      ];
      const toolbox = await toolboxOf(t, servers);
      const wanted = servers.flatMap(owned).map(({ server, item }) => ({
        name: `${server}__${item.name}`,
        description: item.description,
        inputSchema: exactly(item.inputSchema),
      }));
      t.match(await toolbox.offer(), inAnyOrder(wanted), "The offer");
      t.match(await toolbox.offer(), inAnyOrder(wanted), "The second offer");
    },
  },
  {
    id: "valid-names",
    title: "Every name in the offer is unique, and one that a model API accepts",
    category: "primitives",
    points: 2,
    about: "3",
    rule: modern(
      "server/tools#tool-names",
      "Names are unique only within a server, and may have dots.",
    ),
    nudge: "Replacing dots, or cutting a name short, can make two names the same.",
    outline: "Replace bad characters, cut to 64, and add a number while the name is taken.",
    async run(t) {
      const servers = collidingServers(t);
      namesIn(t, await (await toolboxOf(t, servers)).offer(), servers);
    },
  },
  {
    id: "stable-names",
    title: "While the tools stay the same, so do their names",
    category: "primitives",
    points: 1,
    about: "3",
    rule: brief("The same tools have the same names in every offer."),
    nudge: "The model reads its earlier calls in the conversation, and uses those names again.",
    outline:
      "Make a name from the tools alone. Use no random value, no time, and no counter that continues from one offer to the next.",
    async run(t) {
      const servers = collidingServers(t);
      const toolbox = await toolboxOf(t, servers);
      // The first lists come in any order. From then on they are cached.
      await t.transcript.routine(() => toolbox.offer());
      const before = namesIn(t, await toolbox.offer(), servers);
      const after = namesIn(t, await toolbox.offer(), servers);
      for (const [index, name] of before.entries()) {
        const change = `the tool ${show(name)} is called ${show(after[index])} in the next offer`;
        t.assert(name === after[index], `No server has changed, but ${change}.`);
      }
    },
  },
];
