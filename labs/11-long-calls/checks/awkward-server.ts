import {
  awkwardTexts,
  brief,
  checkGroup,
  EMPTY_VALUES,
  everyOrder,
  exactly,
  inAnyOrder,
  nearMisses,
  paramsSent,
  show,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { COMPLETE, completing, someParams } from "./completion.ts";
import { LOG, newServer, newSlowServer } from "./fixtures.ts";
import { itemsOn, PROMPTS, walk } from "./lists.ts";
import { SET_LEVEL } from "./logging.ts";
import { SUBSCRIBE, UNSUBSCRIBE } from "./subscriptions.ts";

const UPDATED = "notifications/resources/updated";

/** A method whose name is only like one that the wrapper serves has to reach the service. */
function passesOnLookalikes(t: Tester, wire: Wire, method: string, params: object) {
  const others = [`${method}All`, method.toUpperCase(), method.replace(/\w+$/, "other")];
  return t.awkward(`a method whose name is like ${method}`, async () => {
    for (const other of others) await wire.error(other, params, -32601);
  });
}

export const awkwardServer = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-lists",
    title: "Pages and suggestions keep keys and values that are empty or alike",
    about: "1",
    rule: brief("Every item is on one page, and the suggestions are those of `suggest`."),
    nudge: 'Do you sort and filter by the same comparison? Is "" a key, and a suggestion?',
    outline:
      "Compare whole keys with `<` and `>`. Slice the suggestions, and do nothing else to them.",
    async run(t) {
      async function pagesHold(names: string[]): Promise<void> {
        const server = await newServer(t, { pageSize: 1 });
        const prompts = names.map((name) => ({ name }));
        await server.remote.add("prompts", prompts);
        const pages = await walk(t, await server.client(), PROMPTS);
        const got = pages.flatMap((page) => itemsOn(t, page, PROMPTS));
        t.match(got, inAnyOrder(prompts), "The list, put together");
        t.match(pages.length, names.length, "The number of pages, with one item on each,");
      }
      const name = t.random.name();
      await pagesHold([name, t.random.name()]);
      await t.awkward("keys that are almost the same", () =>
        pagesHold([name, ...nearMisses(name).map(({ value }) => value)]),
      );
      await t.awkward("keys that are empty, numbers, inherited names or outside ASCII", () =>
        pagesHold(["10", "é", "", "9", "constructor", "B", "0", "__proto__", "a", "🦉", "\uff21"]),
      );

      t.about = "3";
      const { state, wire } = await completing(t);
      const params = someParams(t);
      async function suggests(values: string[], asked = params): Promise<void> {
        state.matches = values;
        const completion = { values, total: values.length, hasMore: false };
        await wire.gives(COMPLETE, asked, { completion });
        t.match(state.asked.splice(0), [asked], "What `suggest` was given");
      }
      await suggests([name]);
      await t.awkward("the same params again, with other matches", () => suggests(["b", "a"]));
      await t.awkward("the same suggestion twice", () => suggests([name, "a", name]));
      await t.awkward("texts that are empty, or hold white space and signs", async () => {
        const texts = awkwardTexts(t).map(({ value }) => value);
        await suggests(texts, { ...params, argument: { name, value: texts.join("") } });
      });
    },
  },
  {
    id: "awkward-logs",
    title: "A log message carries any data, with or without a logger",
    about: "4 log",
    rule: brief("`log` sends the `data` and the `logger` that it is given."),
    nudge: "0, false and null are data too.",
    outline: "Notify with `{ level, logger, data }`, and test only the level.",
    async run(t) {
      const server = await newSlowServer(t, { logging: true });
      const wire = await server.client();
      const call = await server.call(wire);
      async function logs(data: unknown, logger?: string): Promise<void> {
        const before = wire.all({ method: LOG }).length;
        await call.log({ level: "error", data, logger });
        const sent = (await paramsSent(t, wire, LOG)).slice(before);
        t.match(
          sent,
          [{ level: "error", data: exactly(data), logger }],
          "The list of log messages",
        );
      }
      const [text, logger] = [t.random.text(), t.random.name()];
      await logs(text, logger);
      await t.awkward("the same message twice", () => logs(text, logger));
      await t.awkward("a message with no logger", () => logs(text));
      await t.eachAwkward<unknown>(EMPTY_VALUES, (data) => logs(data, logger));
      await t.awkward("a text with white space and signs", () =>
        logs(
          awkwardTexts(t)
            .map(({ value }) => value)
            .join(""),
          logger,
        ),
      );
      t.about = "4 dispatch";
      await passesOnLookalikes(t, wire, SET_LEVEL, { level: "debug" });
    },
  },
  {
    id: "awkward-subscriptions",
    title: "A subscription is for one exact URI, in any order of steps",
    category: "list-changed",
    about: "5 wanted",
    rule: brief("An update is wanted only if its `uri` is one that this client has subscribed to."),
    nudge: "notes://1 is not notes://10.",
    outline: "Use `uris.add`, `uris.delete` and `uris.has`, with the uri as it came.",
    async run(t) {
      const server = await newServer(t, { subscriptions: true });
      /** Updates all these, and checks which of them the client hears of. */
      async function hears(wire: Wire, updated: string[], wanted: string[]): Promise<void> {
        const before = wire.heard.length;
        t.note(`resourceUpdated for ${updated.join(" and ")}`);
        await server.remote.resourceUpdated(...updated);
        await t.settle();
        const updates = wire.heard.slice(before).filter(({ method }) => method === UPDATED);
        t.match(
          updates.map(({ params }) => params?.uri),
          wanted,
          "The list of updates",
        );
      }
      const wire = await server.client();
      const uri = `notes://folder/${t.random.name()}`;
      await wire.result(SUBSCRIBE, { uri });
      await hears(wire, [uri], [uri]);

      const longer = ["/part", "?page=2", "#top"].map((end) => uri + end);
      const others = [...nearMisses(uri).map(({ value }) => value), ...longer, ""];
      const send = (method: string, uris: string[]) =>
        Promise.all(uris.map((each) => wire.result(method, { uri: each })));
      const alike = `URIs that are almost ${show(uri)}`;
      await t.awkward(`updates of ${alike}`, () => hears(wire, others, []));
      t.about = "5 dispatch";
      await t.awkward(`subscriptions to ${alike}, or empty`, async () => {
        await send(SUBSCRIBE, others);
        await send(UNSUBSCRIBE, [uri]);
        await hears(wire, [uri, ...others], others);
        await send(SUBSCRIBE, [uri]);
        await send(UNSUBSCRIBE, others);
        await hears(wire, [uri, ...others], [uri]);
      });
      await passesOnLookalikes(t, wire, SUBSCRIBE, { uri });
      await wire.remote.close();

      await everyOrder(t, async () => {
        const [one, other] = [await server.client(), await server.client()];
        let isSubscribed = false;
        const step = (method: string) => async () => {
          await one.result(method, { uri });
          isSubscribed = method === SUBSCRIBE;
          await hears(one, [uri], isSubscribed ? [uri] : []);
        };
        return {
          subscribe: step(SUBSCRIBE),
          unsubscribe: step(UNSUBSCRIBE),
          async "another client comes and goes"() {
            await Promise.all(
              [SUBSCRIBE, UNSUBSCRIBE].map((method) => other.result(method, { uri })),
            );
            await hears(one, [uri], isSubscribed ? [uri] : []);
          },
        };
      });
    },
  },
]);
