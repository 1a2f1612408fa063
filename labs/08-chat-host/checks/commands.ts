import {
  brief,
  type Check,
  containing,
  exactly,
  inBothEras,
  itemsOf,
  modern,
  someTextBlock,
} from "../../../grader/author.ts";
import { setUp } from "./documents.ts";
import { someBase64 } from "./fixtures.ts";

export const commands: Check[] = [
  {
    id: "command-runs-prompt",
    title: "/name words sends the prompt's messages to the model",
    category: "primitives",
    points: 3,
    about: "8",
    rule: modern(
      "server/prompts#user-interaction-model",
      "The user picks a prompt, for example with a slash command.",
    ),
    nudge:
      "Is a command's name always its prompt's name? Which roles can a prompt's messages have?",
    outline:
      "Find the command by its name in `findCommands(servers)`. On its server's client, call " +
      "`getPrompt(found.prompt.name, namedArguments(declared, command.words))`. Map each " +
      "message to `{ role, parts: [blockPart(content)] }`, with `calls: []` for an assistant.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { docs, other, send, requests, ...catalog } = await setUp(t, speaks);
        const { ids, prompt, argumentNames, shared, messages } = catalog;
        const [[first, second], word] = [argumentNames, t.random.name()];
        await send(`/${prompt.name} "${ids.spaced}" ${word}`);
        const wanted = messages.map(({ role, content }) => ({
          role,
          parts: [content],
          ...(role === "assistant" && { calls: [] }),
        }));
        t.match(requests[0]?.messages, wanted, "The conversation that the model got");
        if (speaks === "legacy") return;

        await send(`/${prompt.name} ${ids.plan}`);
        await send(`/${docs.name}:${shared.name}`);
        const sent = [
          { name: prompt.name, arguments: exactly({ [first]: ids.spaced, [second]: word }) },
          { name: prompt.name, arguments: exactly({ [first]: ids.plan }) },
          { name: shared.name },
        ];
        t.match(docs.asked("prompts/get"), sent, "The list of prompts/get requests");
        await send(`/${other.name}:${shared.name} ${word}`);
        t.match(
          other.asked("prompts/get"),
          [{ name: shared.name }],
          `What ${other.name} was asked`,
        );

        const image = { type: "image", mimeType: "image/png", data: someBase64(t) };
        const [resource, block] = [{ uri: "docs://a", text: word }, someTextBlock(t)];
        const mixed = [
          { role: "assistant", content: image },
          { role: "user", content: { type: "resource", resource } },
          { role: "user", content: block },
        ];
        docs.script.on = { "prompts/get": () => ({ messages: mixed }) };
        await send(`/${catalog.bare.name}`);
        const ending = [
          { role: "assistant", parts: [image], calls: [] },
          { role: "user", parts: [{ type: "text", text: containing(word) }] },
          { role: "user", parts: [block] },
        ];
        t.match(
          itemsOf(requests.at(-1)?.messages).slice(-3),
          ending,
          "The end of the conversation",
        );
      }),
  },
  {
    id: "bad-command",
    title: "A bad command is an error for the user, and goes no further",
    category: "error-codes",
    points: 2,
    about: "8",
    rule: brief(
      "An unknown command, a missing argument or an extra word throws before the server is asked.",
    ),
    nudge: "prompts/list has told you the arguments, and which of them are required.",
    outline:
      "Compare command.words with prompt.arguments, and put the missing name in the message.",
    async run(t) {
      const { prompt, bare, shared, argumentNames, docs, other, send, requests } = await setUp(
        t,
        "both",
      );
      await t.transcript.routine(() => send(`/${prompt.name} ${t.random.name()}`));
      const [unknown, last] = [t.random.name(), t.random.name()];
      const declared = [{ name: "first", required: true }, { name: "optional" }];
      const three = {
        name: t.random.name(),
        arguments: [...declared, { name: last, required: true }],
      };
      docs.script.prompts?.push(three);
      const cases: [line: string, named: string][] = [
        [`/${unknown}`, unknown],
        [`/${prompt.name}`, argumentNames[0]],
        [`/${three.name} one`, last],
        [`/${three.name} one two`, last],
        [`/${shared.name}`, shared.name],
        [`/${prompt.name} one two three`, ""],
        [`/${bare.name} one`, ""],
      ];
      for (const [line, named] of cases) {
        const { message } = await t.rejection(send(line), line);
        t.match(message, containing(named), "The error's message");
      }
      const gets = [docs, other].flatMap((server) => server.asked("prompts/get")).length;
      t.match(gets, 1, "After one good command, the number of prompts/get");
      t.match(requests.length, 1, "After one good command, the number of requests to the model");
    },
  },
];
