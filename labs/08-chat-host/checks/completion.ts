import {
  brief,
  type Check,
  exactly,
  inAnyOrder,
  inBothEras,
  modern,
  show,
} from "../../../grader/author.ts";
import { setUp } from "./documents.ts";

export const completion: Check[] = [
  {
    id: "completes-names",
    title: "Half-typed mentions and commands are completed",
    category: "primitives",
    points: 2,
    about: "9 suggestName",
    rule: brief(
      "After @ come the resources, and after / the commands, that start with what is typed.",
    ),
    nudge: "findResources takes a prefix. findCommands does not.",
    outline:
      "For a mention use `findResources`, and for a command `findCommands`. Map the results " +
      "to names, and keep those that start with `prefix`.",
    async run(t) {
      const { ids, prompt, shared, bare, listed, docs, other, fleet } = await setUp(t, "both");
      const onBoth = [docs, other].map(({ name }) => `/${name}:${shared.name}`);
      const cases: [string, string[]][] = [
        [`See @${ids.plan.slice(0, -3)}`, [`See @${ids.plan}`, `See @${ids.backup}`]],
        ['@"old ', [`@"${ids.spaced}"`]],
        [`@${ids.plan}`, [`@${ids.plan}`, `@${ids.backup}`]],
        ["@", [ids.plan, ids.backup, `"${ids.spaced}"`, listed.name].map((name) => `@${name}`)],
        ["@form", []],
        ["/form", [`/${prompt.name}`]],
        [`/${prompt.name}`, [`/${prompt.name}`]],
        ["/", [`/${prompt.name}`, `/${bare.name}`, ...onBoth]],
        [`/${shared.name}`, []],
        ["/FORM", []],
      ];
      for (const [line, lines] of cases) {
        t.match(await fleet.complete(line), inAnyOrder(lines), `The completion of ${line}`);
      }
    },
  },
  {
    id: "completes-arguments",
    title: "A command's arguments are completed by its server",
    category: "primitives",
    points: 2,
    about: "9 suggestArgument",
    rule: modern(
      "server/utilities/completion#requesting-completions",
      "The request names the prompt, the argument being typed, and the arguments already chosen.",
    ),
    nudge: "The number of finished words tells you which argument is being typed.",
    outline:
      "The argument is the declared one at the index `command.words.length`. Call `complete` " +
      'with `ref: { type: "ref/prompt", name: found.prompt.name }`, `argument: { name, value: ' +
      "prefix }` and `context: { arguments: namedArguments(declared, command.words) }`. " +
      "Filter nothing.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { docs, fleet, ...catalog } = await setUp(t, speaks);
        const { ids, prompt, argumentNames, shared, bare, fuzzy } = catalog;
        const [[first, second], word] = [argumentNames, t.random.name()];
        const before = `/${prompt.name} ${word} `;
        const got = await fleet.complete(`${before}old`);
        const request = {
          ref: { type: "ref/prompt", name: prompt.name },
          argument: { name: second, value: "old" },
          context: { arguments: exactly({ [first]: word }) },
        };
        t.match(docs.asked("completion/complete"), [request], "What your host sent");
        t.match(got, inAnyOrder([`${before}"${ids.spaced}"`, before + fuzzy]), "The completion");
        if (speaks === "legacy") return;

        for (const line of [`${before}two `, `/${bare.name} `, `/${t.random.name()} `]) {
          t.match(await fleet.complete(line), [], `The completion of "${line}"`);
        }
        const asked = docs.asked("completion/complete").length;
        t.match(asked, 1, "After lines with no argument to complete, the number of requests");

        const three = {
          name: t.random.name(),
          arguments: ["a", "b", "c"].map((name) => ({ name })),
        };
        docs.script.prompts?.push(three);
        const empty = { argument: { name: "a", value: "" } };
        const third = {
          argument: { name: "c", value: " Old " },
          context: { arguments: exactly({ a: word, b: "" }) },
        };
        for (const [typed, wanted] of [
          ["", empty],
          [`${word} "" " Old `, third],
        ] as const) {
          const line = `/${three.name} ${typed}`;
          await fleet.complete(line);
          const sent = docs.asked("completion/complete").at(-1);
          t.match(sent, wanted, `After ${show(line)}, the last request for a completion`);
        }
        await fleet.complete(`/${docs.name}:${shared.name} `);
        t.match(
          docs.asked("completion/complete").at(-1),
          { ref: { name: shared.name } },
          `For the command /${docs.name}:${shared.name}, what your host sent`,
        );
      }),
  },
];
