import {
  brief,
  type Check,
  containing,
  deferred,
  inAnyOrder,
  inBothEras,
  itemsOf,
  modelReply,
  modern,
  namedServer,
  type Speaks,
  someTool,
  someToolResult,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { type Reply, type ToolCall, text } from "../model.ts";
import {
  callOf,
  changeTools,
  fleetOf,
  hostOf,
  type ModelRequest,
  modelOf,
  mustSay,
  succeeded,
  type Turn,
} from "./fixtures.ts";

/** A server with one tool, which gives fresh words each time, and a turn that calls it. */
function oneToolServer(t: Tester, speaks: Speaks = "both") {
  const tool = someTool(t);
  const results: { content: object[] }[] = [];
  const answer = () => results[results.push(someToolResult(t)) - 1];
  const server = namedServer(t, { speaks, tools: [tool], on: { "tools/call": answer } });
  const calls: ToolCall[] = [];
  const callIt: Turn = ({ tools }) => {
    calls.push(callOf(t, tools, tool));
    return calls.slice(-1);
  };
  /** The two messages that each call so far should have left in the history. */
  const exchanges = () =>
    calls.flatMap((call, index) => [
      { role: "assistant", calls: [call] },
      { role: "tool", outcomes: [{ callId: call.id, parts: results[index]?.content }] },
    ]);
  return { tool, server, callIt, exchanges };
}

/** How many equal calls one reply makes. It is more than a pool would run at once. */
const SLOW_CALLS = 12;

const said = (role: string, text: string) => ({ role, parts: [{ text }] });

function mustAlwaysOffer(t: Tester, requests: ModelRequest[]): void {
  for (const [index, { tools }] of requests.entries()) {
    t.match(itemsOf(tools).length, 1, `In request ${index + 1} to the model, the number of tools`);
  }
}

export const loop: Check[] = [
  {
    id: "model-enters-twice",
    title: "The model gets the question and the tools, and then the result",
    category: "primitives",
    points: 3,
    about: "6",
    rule: brief(
      "Each round sends the whole conversation, with the model's calls and their outcomes.",
    ),
    nudge: "A model remembers nothing, not even its own call.",
    outline:
      "In a loop: await `this.model(this.history, await this.toolbox.offer())`, and push the " +
      "reply to the history. If it has no calls, return `{ text: textOf(reply.parts), capped: " +
      'false }`. Otherwise `run` its calls, and push `{ role: "tool", outcomes }`.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { tool, server, callIt, exchanges } = oneToolServer(t, speaks);
        const [question, answer] = [t.random.text(), t.random.text()];
        const { model, requests } = modelOf(t, callIt, () => answer);
        const host = await hostOf(t, server, model);
        const got = await host.send(question);

        t.match(requests.length, 2, "The number of requests to the model");
        const first = {
          messages: [said("user", question)],
          tools: [{ description: tool.description }],
        };
        t.match(requests[0], first, "The first request");
        t.match(requests[1]?.messages, [...first.messages, ...exchanges()], "The second request");
        t.match(got, { text: answer, capped: false }, "What send returned");
      }),
  },
  {
    id: "several-rounds",
    title:
      "The loop continues while the model calls tools, and the next line has the whole history",
    category: "primitives",
    points: 2,
    about: "6",
    rule: brief(
      "Tools stay on offer until the model answers without a call. That answer joins the history.",
    ),
    nudge: "After reading a document, a model may well want to edit it.",
    outline: "Loop: ask, push the reply, return if it has no calls, else push the outcomes.",
    async run(t) {
      const { server, callIt, exchanges } = oneToolServer(t);
      const [first, answer, second] = [t.random.text(), t.random.text(), t.random.text()];
      const rounds = Array.from({ length: t.random.int(3, 4) }, () => callIt);
      const more = t.random.text();
      const { model, requests } = modelOf(t, ...rounds, () => answer);
      // A real model says a few words beside its calls, and may answer in several parts.
      const replies: Reply[] = [];
      const wordy: typeof model = async (...request) => {
        const { parts, ...rest } = await model(...request);
        const words = rest.calls.length > 0 ? [text("Let me look.")] : [...parts, text(more)];
        const reply = { ...rest, parts: words, native: { id: t.random.name() } };
        replies.push(reply);
        return reply;
      };
      const host = await hostOf(t, server, wordy);
      const got = await host.send(first);
      t.match(got, { text: containing(answer), capped: false }, "What send returned");
      mustSay(t, [text(textOf(got?.text))], [answer, more], "The answer");
      const hasEarlierText = textOf(got?.text).includes("Let me look.");
      t.assert(!hasEarlierText, "The answer has text of earlier replies, not only of the last.");
      await host.send(second);
      const history = [
        said("user", first),
        ...exchanges(),
        { role: "assistant" },
        said("user", second),
      ];
      const messages = requests.at(-1)?.messages;
      t.match(messages?.length, history.length, "The number of messages in the last request");
      t.match(messages, history, "The conversation in the last request");
      const kept = itemsOf(messages).filter((it) => it?.role === "assistant");
      t.match(kept, replies.slice(0, -1), "The list of replies in that conversation");
      mustAlwaysOffer(t, requests);
    },
  },
  {
    id: "parallel-calls",
    title: "The calls of one reply run concurrently, and all are answered together",
    category: "primitives",
    points: 3,
    about: "6",
    rule: brief("All calls of a reply run concurrently, and one message holds all their outcomes."),
    nudge: "Does a slow call delay the others? Does one refusal lose their outcomes?",
    outline: "await Promise.all(reply.calls.map((call) => this.toolbox.run(call)))",
    async run(t) {
      const [slowTool, denied, late] = [someTool(t), someTool(t), someToolResult(t)];
      const held = deferred<object>();
      const on = { "tools/call": () => held.value };
      const slow = namedServer(t, { speaks: "legacy", tools: [slowTool, denied], on });
      const quick = oneToolServer(t);
      let calls: ToolCall[] = [];
      const { model, requests } = modelOf(t, ({ tools }) => {
        const wanted = [slowTool, denied, quick.tool, ...Array(SLOW_CALLS - 1).fill(slowTool)];
        calls = wanted.map((tool) => callOf(t, tools, tool));
        return calls;
      });
      const fleet = await fleetOf(t, slow, quick.server);
      const host = await fleet.host(model, async (call) => call?.tool?.name !== denied.name);

      const sent = host.send(t.random.text());
      await t.settle();
      const started = quick.server.asked("tools/call").length > 0;
      t.assert(started, "The third call did not start while the first was running.");
      const running = `Of ${SLOW_CALLS} equal calls to one server, the number that run concurrently`;
      t.match(slow.asked("tools/call").length, SLOW_CALLS, running);
      t.assert(requests.length === 1, "The model was asked again while a call was still running.");
      held.put(late);
      await sent;
      const outcomes = inAnyOrder([
        { callId: calls[0]?.id, parts: late.content },
        { callId: calls[1]?.id, isError: true },
        { callId: calls[2]?.id, isError: succeeded },
        ...calls.slice(3).map(({ id }) => ({ callId: id, parts: late.content })),
      ]);
      const afterReply = itemsOf(requests[1]?.messages).slice(2);
      t.match(afterReply, [{ role: "tool", outcomes }], "What follows the reply");
    },
  },
  {
    id: "round-cap",
    title: "A model that never stops calling tools is stopped after maxRounds",
    category: "primitives",
    points: 2,
    about: "6",
    rule: brief(
      "In round maxRounds nothing is run, each call gets a failure, and the answer is capped.",
    ),
    nudge: "A model API refuses a conversation in which some call has no outcome.",
    outline:
      'In round `maxRounds`, if the reply has calls, run none of them. Push a "tool" message ' +
      "with `failure(call, ...)` for each, and return the text of the reply with `capped: " +
      "true`.",
    async run(t) {
      const { tool, server, callIt } = oneToolServer(t);
      const [cap, words, answer] = [t.random.int(4, 5), t.random.text(), t.random.text()];
      const before = Array.from({ length: cap - 1 }, () => callIt);
      let unrun: ToolCall[] = [];
      const atCap: Turn = ({ tools }) => {
        unrun = [callOf(t, tools, tool), callOf(t, tools, tool)];
        return { ...modelReply(words), calls: unrun };
      };
      const line = [...before, atCap];
      const { model, requests } = modelOf(t, ...line, ...line, ...before, () => answer);
      const host = await hostOf(t, server, model, cap);

      for (const lines of [1, 2, 3]) {
        const failures = unrun.map(({ id }) => ({ callId: id, isError: true }));
        const got = await host.send(t.random.text());
        const what = `With maxRounds ${cap}, the number of requests after ${lines} line(s)`;
        t.match(requests.length, lines * cap, what);
        if (lines < 3) t.match(got, { text: words, capped: true }, "What send returned");
        else t.match(got, { text: answer, capped: false }, `An answer in round ${cap} of ${cap}`);
        const ran = server.asked("tools/call").length;
        t.match(ran, lines * (cap - 1), "The number of calls that ran");
        if (lines === 1) continue;
        const ending = itemsOf(requests.at(-cap)?.messages).slice(-3, -1);
        const wanted = [{ role: "assistant" }, { role: "tool", outcomes: inAnyOrder(failures) }];
        t.match(ending, wanted, "The end of the capped round, as the next request shows it,");
      }
      mustAlwaysOffer(t, requests);
      const count = requests.at(-1)?.messages?.length;
      t.match(count, 6 * cap + 1, "The number of messages in the last request");
    },
  },
  {
    id: "offer-follows-changes",
    title: "After list_changed, the next round offers the new tools",
    category: "list-changed",
    points: 3,
    about: "6",
    rule: modern(
      "server/tools#list-changed-notification",
      "A server's tools may change at any time.",
    ),
    nudge: "A call can unlock other tools, in the middle of one answer.",
    outline: "Call this.toolbox.offer() inside the loop, not before it.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const [unlock, unlocked] = [someTool(t), someTool(t)];
        const server = namedServer(t, { speaks, tools: [unlock], ttlMs: 3_600_000 });
        server.script.on = {
          "tools/call": () => {
            server.script.tools = [unlocked];
            server.announce();
            return someToolResult(t);
          },
        };
        const turns = [unlock, unlocked].map(
          (tool): Turn =>
            ({ tools }) => [callOf(t, tools, tool)],
        );
        const { model, requests } = modelOf(t, ...turns);
        const host = await hostOf(t, server, model);
        await host.send(t.random.text());
        const offer = [{ description: unlocked.description }];
        t.match(requests[1]?.tools, offer, "The second round's offer");
        const called = [{ name: unlock.name }, { name: unlocked.name }];
        t.match(server.asked("tools/call"), called, "The list of calls that the server got");

        await changeTools(t, server, []);
        await host.send(t.random.text());
        t.match(requests[3]?.tools, [], "With no tool left, the offer for the next line");
      }),
  },
];
