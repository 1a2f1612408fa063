import {
  brief,
  type Check,
  containing,
  exactly,
  inAnyOrder,
  inBothEras,
  itemsOf,
  type JsonObject,
  modern,
  namedServer,
  Refusal,
  type Speaks,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { allowAll, fleetOf, modelOf, mustSay, textIn } from "./fixtures.ts";

const USER_MESSAGE = "The user's message";

/** The host, on a server like lab 06's and on one with other things. A document has two items. */
async function setUp(t: Tester, speaks: Speaks) {
  const plan = `${t.random.name()}.md`;
  const ids = { plan, backup: `${plan}.bak`, spaced: `old ${t.random.name()}.md` };
  const texts = new Map<unknown, string[]>();
  const textsOf = (uri: unknown) => texts.get(uri) ?? [];
  const uriOf = (id: string) => `docs://documents/${encodeURIComponent(id)}`;
  const listed = { name: t.random.name(), uri: `https://docs.invalid/${t.random.name()}` };
  for (const uri of [...Object.values(ids).map(uriOf), listed.uri]) {
    texts.set(uri, [t.random.text(), t.random.text()]);
  }
  const read = ({ uri }: JsonObject) =>
    texts.has(uri)
      ? { contents: textsOf(uri).map((text) => ({ uri, text })) }
      : new Refusal(-32602, "Resource not found");

  const argumentNames = [t.random.name(), t.random.name()] as const;
  const declared = argumentNames.map((name, index) => ({ name, required: index === 0 }));
  const prompt = { name: `format_${t.random.name()}`, title: t.random.text(), arguments: declared };
  const messages = ["user", "assistant", "user"].map((role) => ({
    role,
    content: { type: "text", text: `${t.random.text()} @${plan}` },
  }));
  const fuzzy = t.random.name();
  const complete = ({ ref, argument }: JsonObject) => {
    const values = Object.values(ids).filter((id) => id.startsWith(textOf(argument?.value)));
    return { completion: { values: ref?.type === "ref/prompt" ? [...values, fuzzy] : values } };
  };
  const shared = { name: t.random.name(), arguments: [{ name: t.random.name() }] };
  const bare = { name: t.random.name() };

  const docs = namedServer(t, {
    speaks,
    resourceTemplates: [{ name: "document", uriTemplate: "docs://documents/{doc_id}" }],
    prompts: [prompt, shared, bare],
    on: {
      "resources/read": read,
      "completion/complete": complete,
      "prompts/get": () => ({ messages }),
    },
  });
  const other = namedServer(t, {
    speaks: "legacy",
    resources: [listed],
    prompts: [shared],
    on: { "resources/read": read },
  });
  const fleet = await fleetOf(t, other, docs);
  const { model, requests } = modelOf(t);
  const host = await fleet.host(model, allowAll);
  const send = (line: string) => {
    t.note(`The user types: ${line}`);
    return host.send(line);
  };
  const catalog = { ids, uriOf, textsOf, listed, prompt, argumentNames, shared, messages, fuzzy };
  return { ...catalog, bare, docs, other, fleet, send, requests };
}

export const mentions: Check[] = [
  {
    id: "mention-injects",
    title: "@name puts the resource in the first request to the model",
    category: "primitives",
    points: 3,
    about: "7",
    rule: modern(
      "server/resources#user-interaction-model",
      "The application decides which resources the model gets.",
    ),
    hints: {
      nudge: "A resource may have several items, and a line several mentions.",
      outline:
        "For each match, readResource(uri) on its server's client, and map contentPart over it.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { ids, uriOf, textsOf, listed, docs, other, send, requests } = await setUp(t, speaks);
        const line = `Does @"${ids.spaced}" agree with @${listed.name}?`;
        await send(line);
        const uris = [uriOf(ids.spaced), listed.uri];
        for (const [index, server] of [docs, other].entries()) {
          const reads = server.asked("resources/read");
          t.match(reads, [{ uri: uris[index] }], `What ${server.name} was asked to read`);
        }
        const parts = requests[0]?.messages?.[0]?.parts;
        mustSay(t, parts, [...uris.flatMap(textsOf), line], USER_MESSAGE);
        for (const part of itemsOf(parts))
          t.match(part, { type: "text" }, "A part of that message");
      }),
  },
  {
    id: "mention-exact",
    title: "Only what the user named is attached",
    category: "security",
    points: 1,
    about: "7",
    rule: brief(
      "A mention attaches the resources of exactly that name. One that matches none is only a word.",
    ),
    hints: {
      nudge: "plan.md is a prefix of plan.md.bak.",
      outline: "Keep the results of findResources whose name equals the mention.",
    },
    async run(t) {
      const { ids, uriOf, textsOf, listed, other, send, requests } = await setUp(t, "both");
      t.note(`Both servers have a resource named ${ids.plan}.`);
      other.script.resources = [{ ...listed, name: ids.plan }];
      await send(`Ask @${t.random.name()} about @${ids.plan} and @old.`);
      const parts = requests[0]?.messages?.[0]?.parts;
      mustSay(t, parts, [uriOf(ids.plan), listed.uri].flatMap(textsOf), USER_MESSAGE);
      const said = textIn(t, parts, USER_MESSAGE);
      for (const id of [ids.backup, ids.spaced]) {
        const isAttached = textsOf(uriOf(id)).some((text) => said.includes(text));
        t.assert(!isAttached, `${id} went to the model, although the user did not name it.`);
      }
    },
  },
];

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
    hints: {
      nudge: "A command's name is not always the prompt's, and a prompt may speak for both sides.",
      outline:
        "getPrompt(found.prompt.name, namedArguments(...)). An assistant message needs `calls: []`.",
    },
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { docs, send, requests, ...catalog } = await setUp(t, speaks);
        const { ids, prompt, argumentNames, shared, messages } = catalog;
        const [[first, second], word] = [argumentNames, t.random.name()];
        await send(`/${prompt.name} "${ids.spaced}" ${word}`);
        const wanted = messages.map(({ role, content }) => ({
          role,
          parts: [content],
          ...(role === "assistant" && { calls: [] }),
        }));
        t.match(requests[0]?.messages, wanted, "The conversation that the model got");

        await send(`/${prompt.name} ${ids.plan}`);
        await send(`/${docs.name}:${shared.name}`);
        const sent = [
          { name: prompt.name, arguments: exactly({ [first]: ids.spaced, [second]: word }) },
          { name: prompt.name, arguments: exactly({ [first]: ids.plan }) },
          { name: shared.name },
        ];
        t.match(docs.asked("prompts/get"), sent, "The list of prompts/get requests");
      }),
  },
  {
    id: "bad-command",
    title: "A bad command is an error for the user, and goes no further",
    category: "error-codes",
    points: 2,
    about: "8",
    rule: brief(
      "An unknown command, a missing argument or a spare word throws before the server is asked.",
    ),
    hints: {
      nudge: "prompts/list has told you the arguments, and which of them are required.",
      outline:
        "Compare command.words with prompt.arguments, and put the missing name in the message.",
    },
    async run(t) {
      const { prompt, bare, argumentNames, docs, send, requests } = await setUp(t, "both");
      await t.transcript.routine(() => send(`/${prompt.name} ${t.random.name()}`));
      const unknown = t.random.name();
      const cases: [line: string, named: string][] = [
        [`/${unknown}`, unknown],
        [`/${prompt.name}`, argumentNames[0]],
        [`/${prompt.name} one two three`, ""],
        [`/${bare.name} one`, ""],
      ];
      for (const [line, named] of cases) {
        const { message } = await t.rejection(send(line), line);
        t.match(message, containing(named), "The error's message");
      }
      const gets = docs.asked("prompts/get").length;
      t.match(gets, 1, "After one good command, the number of prompts/get");
      t.match(requests.length, 1, "After one good command, the number of requests to the model");
    },
  },
];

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
    hints: {
      nudge: "findResources takes a prefix. findCommands does not.",
      outline: "Pick the finder by `kind`, map to names, and keep those that start with prefix.",
    },
    async run(t) {
      const { ids, prompt, fleet } = await setUp(t, "both");
      const cases: [string, string[]][] = [
        [`See @${ids.plan.slice(0, -3)}`, [`See @${ids.plan}`, `See @${ids.backup}`]],
        ['@"old ', [`@"${ids.spaced}"`]],
        ["/form", [`/${prompt.name}`]],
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
    hints: {
      nudge: "The number of finished words tells you which argument is being typed.",
      outline:
        "Send ref, argument { name, value: prefix } and context { arguments }. Filter nothing.",
    },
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
        for (const line of [`${before}two `, `/${bare.name} `, `/${t.random.name()} `]) {
          t.match(await fleet.complete(line), [], `The completion of "${line}"`);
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
