import type { CallToolResult } from "@modelcontextprotocol/client";
import {
  awkwardNames,
  awkwardTexts,
  awkwardToolResults,
  brief,
  type Check,
  EMPTY_VALUES,
  everyOrder,
  exactly,
  INHERITED_NAMES,
  itemsOf,
  modelReply,
  namedServer,
  nearMisses,
  Refusal,
  show,
  someTool,
  someToolResult,
} from "../../../grader/author.ts";
import {
  allowAll,
  callOf,
  changeTools,
  fleetOf,
  modelOf,
  mustSay,
  owned,
  succeeded,
  textIn,
  toolboxOf,
} from "./fixtures.ts";
import { namesIn } from "./offer.ts";
import { mustAdd, partsOf } from "./parts.ts";

export const awkwardCalls: Check[] = [
  {
    id: "awkward-lists",
    title: "The tool list stays right through changes and failures, in any order",
    category: "list-changed",
    points: 1,
    awkward: true,
    about: "2 get",
    rule: brief("A fresh list is reused, even an empty one. A failure is never kept."),
    nudge: "Follow `this.cached` through the steps that the failure names.",
    outline:
      "Keep any list that arrived, even an empty one. On a failure, keep nothing and throw the error again.",
    run: (t) =>
      everyOrder(t, async () => {
        const server = namedServer(t, { speaks: "legacy", tools: [someTool(t)] });
        const fleet = await fleetOf(t, server);
        let isCached = false;
        async function list(fails: boolean) {
          server.script.on = fails ? { "tools/list": () => new Refusal(-32603, "Busy") } : {};
          const before = server.asked("tools/list").length;
          const wanted = isCached || !fails ? owned(server) : [];
          t.match(await fleet.tools(), wanted, "What tools() returned");
          const asked = server.asked("tools/list").length - before;
          t.match(asked, isCached ? 0 : 1, "The number of new tools/list requests");
          isCached ||= !fails;
        }
        async function change(count: number, fails: boolean) {
          await changeTools(
            t,
            server,
            Array.from({ length: count }, () => someTool(t)),
          );
          isCached = false;
          return list(fails);
        }
        return {
          "a list": () => list(false),
          "a change to no tools and a list": () => change(0, false),
          "a change and a list": () => change(2, false),
          "a change and a list that fails": () => change(1, true),
        };
      }),
  },
  {
    id: "awkward-names",
    title: "Names at the limits are offered, and only offered names can be called",
    category: "primitives",
    points: 1,
    awkward: true,
    about: "3",
    rule: brief("A tool is server__tool where that fits and is free. No tool gets lost."),
    nudge: "A name that you make up may be too long, or some other tool's real name.",
    outline: "Test each new name against the limit and `this.offered`, and look up whole names.",
    async run(t) {
      const on = { "tools/call": () => someToolResult(t) };
      const server = namedServer(t, { speaks: "legacy", tools: [], on });
      let questions = 0;
      const toolbox = await toolboxOf(t, [server], async () => ++questions > 0);
      async function offer(names: string[]) {
        await changeTools(
          t,
          server,
          names.map((name) => someTool(t, name)),
        );
        return namesIn(t, await toolbox.offer(), [server]);
      }
      const [word, prefix] = [t.random.name(), `${server.name}__`];
      await t.transcript.routine(() => offer([word]));

      const ofLength = (length: number) => word.padEnd(length - prefix.length, "x");
      const alike = Array.from({ length: 12 }, (_, index) => `${ofLength(70)}${index}`);
      await t.eachAwkward(
        [
          {
            what: "names that make 64 and 65 characters",
            value: [ofLength(64), `y${ofLength(64)}`],
          },
          { what: "12 long names that start alike", value: alike },
          { what: "names that differ in case", value: [word, word.toUpperCase()] },
          { what: "unusual names", value: awkwardNames(t).map(({ value }) => value) },
        ],
        offer,
      );
      await t.awkward("a tool whose own name is one that your host makes up", async () => {
        const twins = [`${word}_a_b`, `${word}.a_b`, `${word}_a.b`];
        // The second offer has a tool in front, as the third has, in case names go by position.
        for (const tools of [twins, [t.random.name(), ...twins]]) {
          const madeUp = (await offer(tools)).at(-1) ?? "";
          const own = madeUp.slice(prefix.length);
          if (!madeUp.startsWith(prefix) || twins.includes(own)) continue;
          await offer([own, ...twins]);
          await offer([...twins, own]);
        }
      });

      t.about = "5";
      const [name = ""] = await t.transcript.routine(() => offer([word]));
      const run = (name: string) => toolbox.run({ id: word, name, args: {} });
      t.match(await run(name), { isError: succeeded }, "The outcome");
      await t.awkward("names that are almost on offer", async () => {
        for (const { value } of [{ value: word }, ...nearMisses(name), ...INHERITED_NAMES]) {
          const what = `The outcome of a call of ${show(value)}, where the offer has ${show(name)},`;
          t.match(await run(value), { callId: word, isError: true }, what);
          t.assert(
            questions === 1,
            `The user was asked about ${show(value)}, which is not on offer.`,
          );
        }
      });
    },
  },
  {
    id: "awkward-content",
    title: "Empty and unusual values get to the server, and back to the model",
    category: "primitives",
    points: 1,
    awkward: true,
    about: "4 resultParts",
    rule: brief("Nothing is dropped from a call, a result or a reply."),
    nudge: 'Does an `if (value)` in your code treat 0, "", false or null as missing?',
    outline: 'Compare with undefined, ask `"text" in resource`, and pass lists on whole.',
    async run(t) {
      const tool = someTool(t);
      let result: Record<string, unknown> = someToolResult(t);
      const on = { "tools/call": () => result };
      const server = namedServer(t, { speaks: "both", tools: [tool], on });
      const fleet = await fleetOf(t, server);
      const toolbox = await fleet.toolbox(allowAll);
      const offer = await t.transcript.routine(() => toolbox.offer());
      const run = (args = {}) => toolbox.run(callOf(t, offer, tool, args));
      t.match(await run(), { parts: result.content }, "The outcome");

      const texts = awkwardTexts(t).map(({ value: text }) => ({ type: "text" as const, text }));
      await t.awkward("text blocks that are empty, or have unusual signs", async () => {
        t.match(await partsOf(t, { content: texts }), texts, "What resultParts returned");
      });
      await t.awkward("a block that is annotated for the user", async () => {
        const block = { type: "text" as const, text: t.random.text() };
        const content = [{ ...block, annotations: { audience: ["user" as const], priority: 0 } }];
        t.match(await partsOf(t, { content }), [block], "What resultParts returned");
      });
      await t.eachAwkward<unknown>([...EMPTY_VALUES, { what: "a string", value: "12" }], (value) =>
        mustAdd(t, [], value),
      );
      await t.awkward("an empty text block beside structuredContent", async () => {
        const content = [{ type: "text" as const, text: "" }];
        const parts = await partsOf(t, { content, structuredContent: { a: 1 } });
        t.match(parts, content, "What resultParts returned");
      });
      t.about = "4 blockPart";
      await t.awkward("an embedded resource whose text is empty", async () => {
        const textFor = async (body: { text: string } | { blob: string }) => {
          const resource = { uri: "docs://a", mimeType: "text/plain", ...body };
          const parts = await partsOf(t, { content: [{ type: "resource", resource }] });
          return textIn(t, parts, "What resultParts returned");
        };
        const [text, blob] = [await textFor({ text: "" }), await textFor({ blob: "" })];
        t.assert(text !== blob, `It is described as if it were a blob: ${show(text)}.`);
      });

      t.about = "5";
      await t.awkward("arguments that are empty, or have unusual names", async () => {
        const values = [...EMPTY_VALUES, ...awkwardTexts(t)].map(({ value }) => value);
        const args = { ...values, constructor: 1, _meta: 2, name: 3 };
        await run(args);
        t.match(server.asked("tools/call").at(-1), { arguments: exactly(args) }, "The call");
      });
      const image = { type: "image", mimeType: "image/png", data: "AAAA" };
      const failed = { content: [image], structuredContent: { code: 7 }, isError: true };
      const results = [
        ...awkwardToolResults(t),
        { what: "a failed result with no text", value: failed },
      ];
      await t.eachAwkward(results, async (value) => {
        result = value;
        const parts = await partsOf(t, value as CallToolResult);
        const isError = value.isError ? true : succeeded;
        t.match(await run(), { parts, isError }, "The outcome, which should have the resultParts,");
      });
      await t.awkward("a consent that throws a string, and at once", async () => {
        const reason = t.random.text();
        const throwing = await fleet.toolboxThatThrows(reason);
        const outcome = await throwing.run(callOf(t, await throwing.offer(), tool));
        t.match(outcome, { isError: true }, "The outcome");
        mustSay(t, outcome?.parts, [reason], "The outcome");
      });

      t.about = "6";
      await t.awkward("a round whose calls all fail, and then an empty reply", async () => {
        const call = { id: t.random.name(), name: t.random.name(), args: {} };
        const empty = modelReply([]);
        const { model, requests } = modelOf(
          t,
          () => ({ ...modelReply("Wait."), calls: [call] }),
          () => empty,
        );
        const host = await fleet.host(model, allowAll);
        t.match(await host.send("Go"), { text: "", capped: false }, "What send returned");
        t.match(requests.length, 2, "The number of requests to the model");
        await host.send("Go on");
        t.match(itemsOf(requests[2]?.messages)[3], empty, "The fourth message of the conversation");
      });
      await t.awkward("a maxRounds of 1", async () => {
        const { model, requests } = modelOf(t, ({ tools }) => [callOf(t, tools, tool)]);
        let questions = 0;
        const host = await fleet.host(model, async () => ++questions > 0, 1);
        t.match(await host.send("Go"), { capped: true }, "What send returned");
        t.match(requests.length, 1, "The number of requests to the model");
        t.assert(questions === 0, "The user was asked about a call of the capped round.");
      });
    },
  },
];
