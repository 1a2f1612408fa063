import {
  brief,
  checkGroup,
  inBothEras,
  type JsonObject,
  legacy,
  modern,
  Refusal,
  textOf,
} from "../../../grader/author.ts";
import { connected, LISTINGS, several, someCompletionParams, someResource } from "./connected.ts";

/** As in the student's doc-client.ts. */
const MAX_PAGES = 100;

export const pages = checkGroup({ category: "primitives", points: 1, about: "5" }, [
  {
    id: "follows-pages",
    title: "listResources follows the cursors to the end",
    points: 3,
    rule: modern(
      "server/utilities/pagination#implementation-guidelines",
      "A cursor is opaque, and only a missing nextCursor ends a list.",
    ),
    nudge: 'What does your loop do with an empty page, or with the cursor ""?',
    outline:
      'In a loop, call `this.sdk.request({ method: "resources/list", params: { cursor } })`, ' +
      "collect `resources`, and use `nextCursor` as the next `cursor`. Stop only when it is " +
      '`=== undefined`: an empty page and the cursor "" do not end the list.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const pages = [2, 0, 3, 1].map((size) =>
          Array.from({ length: size }, () => someResource(t)),
        );
        const cursors: unknown[] = [undefined, `${t.random.name()}+/= `, t.random.name(), ""];
        const list = ({ cursor }: JsonObject) => {
          const index = cursors.indexOf(cursor);
          if (index < 0) return new Refusal(-32602, "Invalid cursor");
          return { resources: pages[index], nextCursor: cursors[index + 1] };
        };
        const on = { "resources/list": list };
        const { client } = await connected(t, { speaks, resources: [], on });
        const listed = await client.listResources();
        t.match(listed?.length, pages.flat().length, "The number of resources from listResources");
        t.match(listed, pages.flat(), "What listResources returned");
      }),
  },
  {
    id: "stops-at-limit",
    title: "listResources fetches no more than it needs",
    rule: brief(
      "listResources returns the first `limit` resources, and asks for no page after them.",
    ),
    nudge: "The SDK's own listResources fetches everything first.",
    outline:
      "After each page, return `resources.slice(0, limit)` if you have that many. For a limit of 0, return `[]` before the first request.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const resources = Array.from({ length: 9 }, () => someResource(t));
        const { server, client } = await connected(t, { speaks, resources, pageSize: 3 });
        for (const limit of [t.random.int(4, 5), 6, 1, 0, 20]) {
          const before = server.asked("resources/list").length;
          const listed = await client.listResources(limit);
          t.match(listed, resources.slice(0, limit), `What listResources(${limit}) returned`);
          const fetched = server.asked("resources/list").length - before;
          const needed = Math.ceil(Math.min(limit, resources.length) / 3);
          t.match(fetched, needed, `For a limit of ${limit}, the number of pages fetched`);
        }
      }),
  },
  {
    id: "endless-list",
    title: "A list that never ends is an error",
    rule: brief("listResources throws rather than ask for more than MAX_PAGES pages."),
    nudge:
      "If you return the pages that you have so far, how would the caller know that some are missing?",
    outline: "Fetch at most MAX_PAGES pages in a for loop, and throw after the loop.",
    async run(t) {
      let [sent, last] = [0, MAX_PAGES];
      let wanted: object[] = [];
      const list = () => ({
        resources: ++sent === MAX_PAGES ? wanted : [],
        // A server that keeps the position itself may give the same cursor each time.
        nextCursor: sent < last ? "more" : undefined,
      });
      const on = { "resources/list": list };
      const { client } = await connected(t, { speaks: "both", resources: [], on });
      t.note(`This list ends on page ${MAX_PAGES}, which is still allowed.`);
      const longest = await t.transcript.routine(() => client.listResources());
      t.match(longest, [], `A list of ${MAX_PAGES} empty pages`);
      // It does end in the end, so that a client without a cap fails and does not hang.
      [sent, last] = [0, MAX_PAGES + 10];
      await t.rejection(client.listResources(), `A list of over ${MAX_PAGES} pages`);
      t.assert(sent <= MAX_PAGES, `Your client asked for ${sent} pages.`);

      t.note(`The limit is reached on page ${MAX_PAGES}, so no further page is needed.`);
      [sent, wanted] = [0, [someResource(t)]];
      const found = await t.transcript.routine(() => client.listResources(1));
      t.match(found, wanted, "What listResources(1) returned");
    },
  },
]);

export const suggestions = checkGroup({ points: 2, about: "6 complete" }, [
  {
    id: "completes",
    title: "Templates are listed, and their variables completed",
    category: "primitives",
    rule: modern(
      "server/utilities/completion#requesting-completions",
      "A completion request names a prompt or a template, and the argument typed so far.",
    ),
    nudge: "The values are two levels down in the result.",
    outline: "Return .resourceTemplates of the list, and .completion.values of complete(params).",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const uri = `docs://${t.random.name()}/{id}`;
        const resourceTemplates = several(t, () => ({ name: t.random.name(), uriTemplate: uri }));
        const values = several(t, () => t.random.name());
        const on = { "completion/complete": () => ({ completion: { values } }) };
        const script = { speaks, resourceTemplates, pageSize: 3, on };
        const { server, client } = await connected(t, script);
        t.about = "6 listTemplates";
        t.match(await client.listTemplates(), resourceTemplates, "What listTemplates returned");
        t.about = "6 complete";
        const params = {
          ref: { type: "ref/resource" as const, uri },
          argument: { name: "id", value: t.random.name() },
          context: { arguments: { folder: t.random.name() } },
        };
        t.match(await client.complete(params), values, "What complete returned");
        t.match(server.asked("completion/complete"), [params], "What your client sent");
      }),
  },
  {
    id: "declared-only",
    title: "It asks only for what the server declared",
    category: "lifecycle",
    rule: legacy(
      "basic/lifecycle#operation",
      "Each side uses only the capabilities that were agreed.",
    ),
    nudge: "A server without prompts is not an error. It has none.",
    outline:
      "Start each list method, and `complete`, with `if (!this.offers(...)) return []`. The " +
      "SDK sends a completion request even if the server did not declare completions.",
    async run(t) {
      const lists = Object.fromEntries(LISTINGS.map(({ list, item }) => [list, [item(t)]]));
      const values = [t.random.name()];
      const on = { "completion/complete": () => ({ completion: { values } }) };
      // Each server has everything, and declares one feature or none.
      for (const [speaks, declared] of [
        ["legacy", "prompts"],
        ["legacy", "completions"],
        ["both", "tools"],
        ["both", "resources"],
        ["both", undefined],
      ] as const) {
        const capabilities = declared ? { [declared]: {} } : {};
        const { server, client } = await connected(t, { speaks, ...lists, on, capabilities });
        const uses = [
          ...LISTINGS.map((it) => ({ ...it, use: () => client[it.call](), has: lists[it.list] })),
          {
            ...{ call: "complete", about: "6 complete", feature: "completions", has: values },
            use: () => client.complete(someCompletionParams(t)),
          },
        ];
        const whose = `a server that declared ${declared ? `only ${declared}` : "nothing"}`;
        for (const { call, about, feature, use, has } of uses) {
          t.about = about;
          const before = server.wire.heard.length;
          const answer = await use();
          const asked = server.wire.heard.slice(before).find(({ id }) => id !== undefined);
          const isOffered = feature === declared;
          t.assert(
            isOffered || !asked,
            `Your client sent ${textOf(asked?.method)} to ${whose}.`,
            asked,
          );
          t.match(answer, isOffered ? has : [], `The answer of ${call}, for ${whose},`);
        }
      }
    },
  },
]);
