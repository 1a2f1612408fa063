import {
  brief,
  type Check,
  inAnyOrder,
  inBothEras,
  including,
  itemsOf,
  modern,
} from "../../../grader/author.ts";
import { setUp } from "./documents.ts";
import { mustSay, someBase64, textIn } from "./fixtures.ts";

const USER_MESSAGE = "The user's message";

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
    nudge: "A resource may have several items, and a line several mentions.",
    outline:
      "For each name, await `findResources(servers, name)`, and keep the results of exactly " +
      "that name. For each, await `servers.client(server).readResource(uri)`, and map " +
      "`contentPart` over its items.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { ids, uriOf, textsOf, listed, docs, other, send, requests, lastParts } = await setUp(
          t,
          speaks,
        );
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
        if (speaks === "legacy") return;

        t.note(`${listed.name} changes, and now has a picture, JSON and an empty text.`);
        const [data, word, { uri }] = [someBase64(t), t.random.name(), listed];
        const contents = [
          { uri: `${uri}/a`, mimeType: "image/png", blob: data },
          { uri: `${uri}/b`, mimeType: "application/json", text: JSON.stringify([word]) },
          { uri: `${uri}/empty`, text: "" },
        ];
        other.script.on = { "resources/read": () => ({ contents }) };
        await send(`And @${listed.name} now?`);
        const image = { type: "image", mimeType: "image/png", data };
        t.match(lastParts(), including(image), "The user's next message");
        mustSay(t, lastParts(), [word, `${uri}/empty`], "The user's next message");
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
    nudge:
      "`findResources` matches by prefix. What does it find for plan.md, if there is also a plan.md.bak?",
    outline: "Keep the results of findResources whose name equals the mention.",
    async run(t) {
      const { ids, uriOf, textsOf, listed, docs, other, send, requests } = await setUp(t, "both");
      t.note(`Three resources are named ${ids.plan}. Two have one URI, on different servers.`);
      const uris = [listed.uri, uriOf(ids.plan)];
      other.script.resources = uris.map((uri) => ({ uri, name: ids.plan }));
      await send(`Ask @${t.random.name()} about @${ids.plan} and @old.`);
      const parts = requests[0]?.messages?.[0]?.parts;
      mustSay(t, parts, [uriOf(ids.plan), listed.uri].flatMap(textsOf), USER_MESSAGE);
      const said = textIn(t, parts, USER_MESSAGE);
      for (const id of [ids.backup, ids.spaced]) {
        const isAttached = textsOf(uriOf(id)).some((text) => said.includes(text));
        t.assert(!isAttached, `${id} went to the model, although the user did not name it.`);
      }
      for (const [server, wanted] of [
        [docs, uris.slice(1)],
        [other, uris],
      ] as const) {
        const reads = server.asked("resources/read").map(({ uri }) => uri);
        t.match(
          reads,
          inAnyOrder([...wanted]),
          `The list of URIs that ${server.name} was asked to read`,
        );
      }
      t.match(
        parts?.length,
        7,
        "For three resources of two items, and the line, the number of parts",
      );
    },
  },
];
