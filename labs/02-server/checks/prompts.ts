import { checkGroup, exactly, inAnyOrder, legacy } from "../../../grader/author.ts";
import { gotInputs, neverRuns, newServer, optionalFields, refusesAll, uses } from "./fixtures.ts";

const ARGUMENTS = [
  { name: "tone" },
  { name: "topic", required: true },
  { name: "size", required: false },
];

export const prompts = checkGroup({ category: "primitives", points: 2, about: "B5" }, [
  {
    id: "prompts-list",
    title: "prompts/list gives the prompts with their arguments",
    points: 1,
    about: "B4",
    rule: legacy(
      "server/prompts#listing-prompts",
      "prompts/list gives each prompt's name and arguments.",
    ),
    nudge: "It works like the list of tools.",
    outline: "Return { prompts } with the `definition` of each entry in `this.all()`.",
    async run(t) {
      const server = await newServer(t);
      const described = [...ARGUMENTS, { name: t.random.name(), description: t.random.text() }];
      const fields = { ...optionalFields(t), arguments: described };
      const added = [await server.prompt(fields), await server.prompt()];
      const expected = { prompts: inAnyOrder(added.map(({ definition }) => definition)) };
      await (await server.client()).gives("prompts/list", undefined, expected);
    },
  },
  {
    id: "prompts-get",
    title: "prompts/get fills in the named prompt",
    rule: legacy(
      "server/prompts#getting-a-prompt",
      "prompts/get takes a name and arguments, and gives messages.",
    ),
    nudge:
      "A prompt may have no arguments, an argument may be optional, and its value may be empty.",
    outline:
      'Throw InvalidParams if `name` is not a string or `this.get` finds nothing, if `arguments` ({} if absent) is not an object of strings, or if an argument with `required: true` is absent. "" is not absent. Then return handler(args, context).',
    async run(t) {
      const server = await newServer(t);
      const [prompt, bare] = [await server.prompt({ arguments: ARGUMENTS }), await server.prompt()];
      const wire = await server.client();
      for (const args of [
        { topic: t.random.text(), tone: t.random.name() },
        { topic: "" },
        { topic: " ", tone: "", undeclared: t.random.text() },
      ]) {
        const params = { name: prompt.name, arguments: args };
        gotInputs(t, await uses(t, wire, prompt, "prompts/get", params), args);
      }
      const _meta = { trace: t.random.name() };
      const call = await uses(t, wire, bare, "prompts/get", { name: bare.name, _meta });
      gotInputs(t, call, {});
      t.match(call.context, { meta: _meta }, "The handler's context");
      const returns = { resultType: "input_required", requestState: t.random.name() };
      const { name } = await server.prompt({}, () => ({ returns }));
      const result = await wire.result("prompts/get", { name });
      t.match(result, exactly(returns), "A result that should pass unchanged");
    },
  },
  {
    id: "prompt-errors",
    title: "An unknown prompt or a bad argument is -32602",
    category: "error-codes",
    rule: legacy(
      "server/prompts#error-handling",
      "A bad name or a missing argument is -32602. This lab requires it.",
    ),
    nudge: "Prompts have no policy and no isError. Their arguments are always strings.",
    outline: "Test the name, then that every value is a string, then each required argument.",
    async run(t) {
      const server = await newServer(t);
      const [prompt, bare] = [await server.prompt({ arguments: ARGUMENTS }), await server.prompt()];
      const [wire, { name }, topic] = [await server.client(), prompt, t.random.text()];
      await uses(t, wire, prompt, "prompts/get", { name, arguments: { topic } });
      neverRuns(t, prompt, "its arguments were wrong");
      const both = await server.prompt({
        arguments: [...ARGUMENTS, { name: "to", required: true }],
      });
      const bad = [undefined, { tone: topic }, { topic, size: 3 }, { topic, undeclared: 3 }];
      const each = [
        { name: t.random.name() },
        undefined,
        { name: bare.name, arguments: [topic] },
        ...bad.map((args) => ({ name, arguments: args })),
        { name: both.name, arguments: { topic } },
        { name: both.name, arguments: { to: topic, tone: topic } },
      ];
      await refusesAll(t, wire, "prompts/get", each, -32602);
    },
  },
]);
