import {
  awkwardNames,
  awkwardTexts,
  awkwardToolResults,
  brief,
  checkGroup,
  EMPTY_VALUES,
  everyKindOfContent,
  exactly,
  type JsonObject,
  LISTS,
  oneOf,
  Refusal,
  someToolResult,
  type Tester,
  textResult,
} from "../../../grader/author.ts";
import { connected, LISTINGS, someCompletionParams } from "./connected.ts";

const CAPABILITIES = { tools: {}, prompts: {}, resources: {}, completions: {} };

/** A server that gives whatever `answers` holds for a method at the time. */
async function answering(t: Tester) {
  const answers: Record<string, (params: JsonObject) => unknown> = {};
  const script = { capabilities: CAPABILITIES, tools: [], on: answers };
  const { server, client } = await connected(t, { speaks: "both", ...script });

  /** One call, which must send one request with these params, and return what is wanted. */
  async function exchange(
    [method, params, result]: [string, object, object],
    call: () => Promise<unknown>,
    wanted: unknown,
  ): Promise<void> {
    answers[method] = () => result;
    const before = server.asked(method).length;
    const got = await call();
    t.match(server.asked(method).slice(before), [params], "What your client sent");
    t.match(got, wanted, "What your client returned");
  }
  return { server, client, answers, exchange };
}

async function tryCalls(t: Tester): Promise<void> {
  const { client, exchange } = await answering(t);
  const none = oneOf(undefined, exactly({}));
  const name = t.random.name();

  t.about = "2 callTool";
  const call = (
    name: string,
    args?: Record<string, unknown>,
    result: object = someToolResult(t),
  ) => {
    const params = { name, arguments: args ? exactly(args) : none };
    return exchange(["tools/call", params, result], () => client.callTool(name, args), result);
  };
  await call(name, { count: 1 });
  await t.awkward("the same call once more", () => call(name, { count: 1 }));
  await t.awkward("a call without arguments", () => call(name));
  await t.eachAwkward(awkwardNames(t), (name) => call(name, {}));
  await t.eachAwkward<unknown>([...EMPTY_VALUES, ...awkwardTexts(t)], (value) =>
    call(name, { value, name: [value] }),
  );
  await t.eachAwkward(awkwardToolResults(t), (result) => call(name, {}, result));

  t.about = "3 getPrompt";
  const get = (
    name: string,
    args?: Record<string, string>,
    contents: object[] = [{ type: "text", text: t.random.text() }],
  ) => {
    const messages = contents.map((content) => ({ role: "assistant", content }));
    const params = { name, arguments: args ? exactly(args) : none };
    return exchange(
      ["prompts/get", params, { messages }],
      () => client.getPrompt(name, args),
      messages,
    );
  };
  await t.awkward("a prompt without arguments", () => get(name));
  await t.eachAwkward(awkwardNames(t), (name) => get(name, {}));
  await t.eachAwkward(awkwardTexts(t), (text) => get(name, { text }, [{ type: "text", text }]));
  await t.awkward("messages of every kind of content", () => get(name, {}, everyKindOfContent(t)));
  await t.awkward("a prompt with no message", () => get(name, {}, []));

  t.about = "6 complete";
  const complete = (typed: string, values: string[], more: object = {}) => {
    const params = someCompletionParams(t, typed);
    const result = { completion: { values, ...more } };
    return exchange(["completion/complete", params, result], () => client.complete(params), values);
  };
  await t.eachAwkward(awkwardTexts(t), (text) => complete(text, ["z", text, "a", "a"]));
  await t.awkward("a completion with no value", () => complete(name, [], { total: 0 }));
  const hundred = Array.from({ length: 100 }, (_, at) => `${name}${at}`);
  await t.awkward("a completion of 100 values, with more to come", () =>
    complete(name, hundred, { total: 250, hasMore: true }),
  );
}

async function tryLists(t: Tester): Promise<void> {
  const { client, answers } = await answering(t);
  for (const { list, call, about, item } of LISTINGS) {
    t.about = about;
    const gives = async (pages: object[][]) => {
      const cursors: unknown[] = [undefined, "0", " a%20b ", ""];
      answers[LISTS[list].method] = ({ cursor }) => {
        const at = cursors.indexOf(cursor);
        const nextCursor = at + 1 < pages.length ? cursors[at + 1] : undefined;
        return at < 0 ? new Refusal(-32602, "Invalid cursor") : { [list]: pages[at], nextCursor };
      };
      const calls = await Promise.all([client[call](), client[call]()]);
      for (const got of calls) t.match(got, pages.flat(), `What ${call} returned`);
    };
    const named = (name: string) => ({ ...item(t), name });
    await t.awkward(`two calls of ${call} at once`, () => gives([[item(t)], [item(t)]]));
    await t.awkward("a list that has changed since the last call", () => gives([[item(t)]]));
    await t.awkward("an empty list", () => gives([[]]));
    // A tool or a prompt is known by its name, but resources may share one.
    const twin = list.startsWith("resource") ? "z" : "Z";
    await t.awkward("empty pages, and names that are alike or inherited", () =>
      gives([[], [named("z"), named("constructor")], [], [named(twin), named("0")]]),
    );
  }
}

async function tryErrors(t: Tester): Promise<void> {
  const { server, client, answers } = await answering(t);
  const name = t.random.name();
  answers["tools/call"] = () => textResult(name);
  t.match(await client.callTool(name), textResult(name), "What callTool returned");

  const uses = [
    ...LISTINGS.map(
      ({ list, call, about }) => [LISTS[list].method, about, () => client[call]()] as const,
    ),
    ["tools/call", "2 callTool", () => client.callTool(name)],
    ["prompts/get", "3 getPrompt", () => client.getPrompt(name)],
    ["resources/read", "4 readResource", () => client.readResource(`docs://${name}`)],
    ["completion/complete", "6 complete", () => client.complete(someCompletionParams(t))],
  ] as const;
  for (const [method, about, use] of uses) {
    t.about = about;
    for (const code of [-32601, -32603]) {
      await t.awkward(`the error ${code} for ${method}`, async () => {
        answers[method] = () => new Refusal(code, "No");
        const before = server.asked(method).length;
        await t.rejection(use(), "The call");
        t.match(server.asked(method).length - before, 1, "The number of requests, for one call,");
      });
    }
  }
  for (const { list, call, about, item } of LISTINGS) {
    t.about = about;
    answers[LISTS[list].method] = ({ cursor }) =>
      cursor ? new Refusal(-32602, "No") : { [list]: [item(t)], nextCursor: "more" };
    await t.awkward("an error on the second page", () => t.rejection(client[call](), call));
  }
}

export const awkward = checkGroup({ points: 1, about: "2 callTool", awkward: true }, [
  {
    id: "awkward-calls",
    title: "Empty and unusual arguments and results pass through",
    category: "primitives",
    rule: brief("Each call sends what it was given, and returns all that the server answered."),
    nudge: '0, "" and false are values, and a result may have more than text in it.',
    outline: "Hand the arguments to the SDK as they are. Filter, sort and remember nothing.",
    async run(t) {
      await tryCalls(t);
      await tryLists(t);
    },
  },
  {
    id: "awkward-errors",
    title: "A JSON-RPC error is thrown by every method, and on every page",
    category: "error-codes",
    rule: brief("A JSON-RPC error is thrown, and the request is not repeated."),
    nudge:
      "If you return an empty or partial list in place of an error, how would the caller know?",
    outline: "Catch nothing around the SDK's calls. Use `offers` to find out what not to ask.",
    run: tryErrors,
  },
]);
