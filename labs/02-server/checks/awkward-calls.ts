import {
  brief,
  checkGroup,
  EMPTY_VALUES,
  everyKindOfContent,
  exactly,
  INHERITED_NAMES,
  nearMisses,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import {
  ANY_ARGUMENTS,
  calls,
  gotInputs,
  NEEDS_TEXT,
  newServer,
  oneOfEachKind,
  refusesAll,
  type TestServer,
  uses,
} from "./fixtures.ts";
import { gatedServer } from "./gate.ts";

/** What must not be taken for this name or URI. */
const almost = (text: string) => [...nearMisses(text).map(({ value }) => value), "constructor", ""];

const LISTS = {
  tools: ["tools/list", "tools", "A4"],
  resources: ["resources/list", "resources", "B2 list"],
  templates: ["resources/templates/list", "resourceTemplates", "B3 listTemplates"],
  prompts: ["prompts/list", "prompts", "B4"],
} as const;

export const awkwardCalls = checkGroup({ points: 2, about: "A5", awkward: true }, [
  {
    id: "awkward-names",
    title: "Tools, resources and prompts are found by their exact name or URI",
    category: "primitives",
    rule: brief("A name or URI is any string, and only exactly the same one finds an entry."),
    nudge: "Do you trim, decode or convert it, or look it up in a plain object?",
    outline: "Test `typeof`, and hand the string to `this.get` or `matchTemplate` as it came.",
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool(), await server.client()];
      const [prompt, resource] = [await server.prompt(), await server.resource()];
      await t.transcript.routine(() => calls(t, wire, tool));
      const named = (names: unknown[]) => names.map((name) => ({ name }));

      await t.awkward("a name that is almost a tool's", () =>
        refusesAll(t, wire, "tools/call", named(almost(tool.name)), server.policy.unknownTool),
      );
      await t.awkward("a name that is no string", async () => {
        await wire.error("tools/call", { name: { toString: null } }, -32602);
        t.about = "B5";
        await refusesAll(
          t,
          wire,
          "prompts/get",
          named([[prompt.name], { toString: null }]),
          -32602,
        );
      });
      await t.awkward("a name that is almost a prompt's", () =>
        refusesAll(t, wire, "prompts/get", named(almost(prompt.name)), -32602),
      );

      t.about = "B2 read";
      await t.awkward("a URI that is almost a resource's", async () => {
        const { uri, name } = resource;
        const uris = [
          ...almost(uri),
          `${uri}#a`,
          `${uri}?a`,
          `N${uri.slice(1)}`,
          `${uri}%zz`,
          name,
        ];
        const params = uris.map((each) => ({ uri: each }));
        const responses = await refusesAll(t, wire, "resources/read", params, -32002);
        t.about = "B3 readFromTemplate";
        for (const [at, data] of params.entries()) {
          t.match(responses[at], { error: { data } }, "The response");
        }
      });
      t.about = "B2 read";
      await t.awkward("a URI that a URL parser would rewrite", async () => {
        const odd = await server.resource({ uri: "https://Example.com/a/../b%20c/" });
        gotInputs(t, await uses(t, wire, odd, "resources/read", { uri: odd.uri }), odd.uri, {});
      });
      t.about = "B3 readFromTemplate";
      await t.awkward("a template without variables", async () => {
        const uri = `users://${t.random.name()}`;
        gotInputs(
          t,
          await uses(t, wire, await server.template(uri), "resources/read", { uri }),
          uri,
          {},
        );
      });

      await t.eachAwkward(INHERITED_NAMES, async (name) => {
        t.about = "A5";
        const needed = { arguments: [{ name, required: true }] };
        const [odd, asking] = [
          await server.tool({ name }),
          await server.prompt({ name, ...needed }),
        ];
        const args = { [name]: t.random.text() };
        gotInputs(t, await calls(t, wire, odd, args), args);
        t.about = "B5";
        await wire.error("prompts/get", { name, arguments: {} }, -32602);
        gotInputs(t, await uses(t, wire, asking, "prompts/get", { name, arguments: args }), args);
      });
    },
  },
  {
    id: "awkward-contents",
    title: "Unusual arguments, results and codes are neither changed nor let through",
    category: "primitives",
    rule: brief("Arguments are an object or absent. They, and results, pass through unchanged."),
    nudge: '0, "", false and [] are values like any other.',
    outline:
      "`const { arguments: args = {} } = params` keeps a 0 for `isObject` to refuse. Copy and filter nothing.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const properties = { size: { type: "integer", default: 1 } };
      const tool = await server.tool({ inputSchema: { ...ANY_ARGUMENTS, properties } });
      await t.transcript.routine(() => calls(t, wire, tool));
      await t.awkward("empty values, and arguments that the schema does not name", async () => {
        const args = Object.fromEntries(EMPTY_VALUES.map(({ value }, at) => [`key${at}`, value]));
        gotInputs(t, await calls(t, wire, tool, args), args);
      });
      const noObjects = (name: string) => [0, "", false].map((bad) => ({ name, arguments: bad }));
      await t.awkward("falsy `arguments`, which are present and no object", async () => {
        await refusesAll(t, wire, "tools/call", noObjects(tool.name), -32602);
        t.about = "B5";
        await refusesAll(t, wire, "prompts/get", noObjects((await server.prompt()).name), -32602);
      });
      await t.awkward("a prompt's argument that is empty and no string", async () => {
        const { name } = await server.prompt({ arguments: [{ name: "tone" }] });
        const each = [null, 0, false, []].map((tone) => ({ name, arguments: { tone } }));
        await refusesAll(t, wire, "prompts/get", each, -32602);
      });

      await resultsPassThrough(t, server, wire);

      t.about = "A5";
      await t.awkward("a policy whose codes are 0", async () => {
        const policy = { unknownTool: 0, deniedTool: 0, badArguments: 0 };
        const { wire, allowed, denied } = await gatedServer(t, { policy });
        const each = [t.random.name(), allowed.name, denied.name].map((name) => ({ name }));
        await refusesAll(t, wire, "tools/call", each, 0);
      });
    },
  },
  {
    id: "awkward-changes",
    title: "Nothing is remembered of an entry that was replaced or removed",
    category: "list-changed",
    points: 1,
    rule: brief("Each request sees its own server's entries as they are at that moment."),
    nudge:
      "Do you keep a list, a handler, a schema or a decision of the gate from one request to the next?",
    outline: "Keep none of them. Ask `this.get`, `this.all()` and `this.allow` each time.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const entries = await t.transcript.routine(() => oneOfEachKind(t, server));
      for (const { kind, key, fixture, method, params, todo } of entries) {
        const [listMethod, field, listTodo] = LISTS[kind];
        const lists = (definitions: object[]) => {
          t.about = listTodo;
          return wire.gives(listMethod, undefined, { [field]: definitions });
        };
        await t.transcript.routine(async () => {
          await lists([fixture.definition]);
          t.about = todo;
          await uses(t, wire, fixture, method, params);
        });
        await t.awkward("an entry that is replaced, and then removed", async () => {
          const replacement = await server.replace(kind, fixture);
          await uses(t, wire, replacement, method, params);
          await lists([replacement.definition]);
          await server.remove(kind, key);
          await lists([]);
          t.about = todo;
          await wire.error(method, params);
        });
      }

      t.about = "A5";
      await t.awkward("a tool that comes back with another schema", async () => {
        const { name } = await server.tool({ inputSchema: NEEDS_TEXT });
        await wire.error("tools/call", { name }, server.policy.badArguments);
        await calls(t, wire, await server.tool({ name }));
      });
      await t.awkward("two servers that have tools of the same names", async () => {
        const { allowed, denied, args } = await gatedServer(t);
        const other = await newServer(t, { allow: [denied.name] });
        const client = await other.client();
        await other.tool({ name: allowed.name });
        await calls(t, client, await other.tool({ name: denied.name }));
        await client.error("tools/call", { name: allowed.name, arguments: args });
      });
    },
  },
]);

async function resultsPassThrough(t: Tester, server: TestServer, wire: Wire) {
  const blocks = everyKindOfContent(t);
  const [uri, _meta] = ["notes://other", { "example.com/seen": false }];
  const contents = [
    { uri, text: "" },
    { uri, blob: "" },
  ];
  const messages = blocks.map((content) => ({ role: "assistant", content }));
  const interim = { resultType: "input_required", requestState: t.random.name() };
  const results: Record<string, object[]> = {
    "resources/read": [{ contents, _meta }, { contents: [] }, interim],
    "prompts/get": [{ messages, description: "", _meta }, { messages: [] }],
  };
  let returns = {};
  const entries = await t.transcript.routine(() => oneOfEachKind(t, server, () => ({ returns })));
  for (const { method, params, todo } of entries) {
    t.about = todo;
    await t.awkward("a result with several items, or with none", async () => {
      for (returns of results[method] ?? []) await wire.gives(method, params, exactly(returns));
    });
  }
}
