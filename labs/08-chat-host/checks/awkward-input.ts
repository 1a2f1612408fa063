import {
  brief,
  type Check,
  containing,
  exactly,
  itemsOf,
  nearMisses,
  show,
} from "../../../grader/author.ts";
import { MAX_VALUES, setUp } from "./documents.ts";
import { mustSay } from "./fixtures.ts";

export const awkwardInput: Check[] = [
  {
    id: "awkward-input",
    title: "Mentions and commands go by whole names, and keep every word",
    category: "primitives",
    points: 1,
    awkward: true,
    about: "7",
    rule: brief("A name must be equal, letter for letter. An empty word is still a word."),
    nudge: "Look at how you compare names, and at how you tell that an argument is filled.",
    outline: "Compare with ===, count the words, and give findResources what was typed.",
    async run(t) {
      const { docs, other, fleet, send, lastParts, ...catalog } = await setUp(t, "both");
      const { ids, moreIds, uriOf, textsOf, listed, bare, prompt, argumentNames } = catalog;
      async function mustAttach(...names: string[]) {
        await send(names.map((name) => `@${name}`).join(" "));
        mustSay(t, lastParts(), names.map(uriOf).flatMap(textsOf), "The user's message");
      }
      await t.transcript.routine(() => mustAttach(ids.plan));

      await t.awkward("one name that starts with another", () => mustAttach(ids.plan, ids.backup));
      await t.awkward("resources whose names, titles or URIs are almost the mention", async () => {
        const { name, uri } = listed;
        const almost = nearMisses(name).map(({ value }) => ({ name: value, uri }));
        other.script.resources = [...almost, { name: "a", title: name, uri: `docs://a/${name}` }];
        await send(`@${name} @constructor`);
        t.match(other.asked("resources/read"), [], "The list of reads, when no name is equal,");
        t.match(itemsOf(lastParts()).length, 1, "The number of parts in the user's message");
      });
      await t.awkward(
        `a server with more than the ${MAX_VALUES} names that it may suggest`,
        async () => {
          moreIds.push(...Array.from({ length: MAX_VALUES }, (_, index) => `note${index}`));
          await mustAttach(ids.plan);
          t.about = "9 suggestName";
          const notes = itemsOf(await fleet.complete("@note"));
          t.match(notes.length, MAX_VALUES, "The number of suggestions for @note");
          const [typed, whole] = [`@${ids.plan}.`, `@${ids.backup}`];
          t.match(await fleet.complete(typed), [whole], `The completion of ${typed}`);
          t.about = "9 suggestArgument";
          const lines = itemsOf(await fleet.complete(`/${prompt.name} note`));
          t.match(lines.length, MAX_VALUES, "The number of suggestions for an argument");
        },
      );

      const inherited = { name: "a:b", arguments: [{ name: "constructor", required: true }] };
      docs.script.prompts?.push(inherited);
      const [first, second] = argumentNames;
      const unknown = [prompt.name.slice(0, -1), `${prompt.name}0`, prompt.name.toUpperCase()];
      await t.awkward("names that are almost a command's", async () => {
        for (const name of [...unknown, "constructor"]) {
          const line = `/"${name}" `;
          t.about = "8";
          await t.rejection(send(`${line}word`), `${line}word, which is no command,`);
          t.about = "9 suggestArgument";
          t.match(await fleet.complete(line), [], `The completion of ${show(line)}`);
        }
      });
      t.about = "8";
      await t.awkward('a missing argument named "constructor"', async () => {
        const { message } = await t.rejection(send("/a:b"), "/a:b");
        t.match(message, containing("constructor"), "The error's message");
      });
      await t.awkward("an empty word that is left over", () =>
        t.rejection(send(`/${bare.name} ""`), `/${bare.name} ""`),
      );
      const sent = (name: string, args: object) => ({ name, arguments: exactly(args) });
      const commands: [what: string, line: string, sent: object][] = [
        ["a prompt with a colon in its name", "/a:b 0", sent("a:b", { constructor: "0" })],
        ["empty words", `/${prompt.name} "" ""`, sent(prompt.name, { [first]: "", [second]: "" })],
        [
          "words with spaces and signs",
          `/${prompt.name} " A b " ${first}=%41`,
          sent(prompt.name, { [first]: " A b ", [second]: `${first}=%41` }),
        ],
      ];
      for (const [what, line, wanted] of commands) {
        await t.awkward(what, async () => {
          await send(line);
          t.match(docs.asked("prompts/get").at(-1), wanted, "The last prompts/get");
        });
      }
      t.about = "9 suggestArgument";
      await t.awkward("a prompt with a colon in its name", async () => {
        await fleet.complete("/a:b x");
        const request = docs.asked("completion/complete").at(-1);
        t.match(request, { ref: { name: "a:b" } }, "The last request for a completion");
      });
    },
  },
];
