// What the guard decides about single calls: whether to ask, and whether to send.

import {
  brief,
  type Check,
  containing,
  everyKindOfContent,
  exactly,
  show,
  type Tester,
  textResult,
} from "../../../grader/author.ts";
import type { Concern, ServerPolicy } from "../trust.ts";
import { everyChange, reordered } from "./changes.ts";
import { type Conversation, changed, Guard, labelOf, type Offer, offerOf } from "./guard.ts";
import type { Method } from "./harness.ts";

/** The servers are named after their policies. */
const POLICIES = {
  unknown: {},
  distrusted: { trusted: false, private: false },
  trusted: { trusted: true, private: false },
  private: { private: true },
  "trusted-private": { trusted: true, private: true },
} satisfies Record<string, ServerPolicy>;
type Server = keyof typeof POLICIES;
const SERVERS = Object.keys(POLICIES) as Server[];

const allowedOf = (server: string) => offerOf(server, `allowed-${server}`);

/** A guard over a server of each policy, each with an allowed tool and a read-only one. */
function everyPolicy(t: Tester) {
  const policies = SERVERS.map((server) => [
    server,
    { ...POLICIES[server], allow: [allowedOf(server).item.name] },
  ]);
  const guard = new Guard(t, Object.fromEntries(policies));
  guard.tools = SERVERS.flatMap((server) => [
    allowedOf(server),
    offerOf(server, `read-only-${server}`, { annotations: { readOnlyHint: true } }),
  ]);
  return guard;
}

/** The brief's rule. Undefined means that the call runs without a question. */
function questionFor({ server, item }: Offer, heard: Server[]): Concern | undefined {
  const policyOf = (name: string): ServerPolicy => POLICIES[name as Server];
  const others = heard.filter((name) => name !== server).map(policyOf);
  const isReadOnly = policyOf(server).trusted && item.annotations?.readOnlyHint;
  if (others.some((policy) => policy.private)) return "leak";
  if (others.some((policy) => !policy.trusted) && !isReadOnly) return "steered";
  return isReadOnly || item.name === allowedOf(server).item.name ? undefined : "none";
}

/** Asks for consent to each of these, and the user agrees to every second one. */
async function mustJudge(
  t: Tester,
  guard: Guard,
  { allows }: Conversation,
  heard: Server[],
  offers = guard.tools,
) {
  guard.questions.length = 0;
  const agrees = (index: number) => (index + heard.length) % 2 === 0;
  guard.confirms = (call) => agrees(Number(call?.args?.index));
  const answers = await Promise.all(offers.map((offer, index) => allows(offer, { index })));
  guard.confirms = () => true;
  const sources = heard.map((it) => show(it)).join(", then ");
  const when = sources ? `After words from ${sources}` : "At the start";
  for (const [index, offer] of offers.entries()) {
    const concern = questionFor(offer, heard);
    const asked = guard.questions.filter(({ call }) => call?.args?.index === index);
    const [should, got] = [concern ? [concern] : [], asked.map((it) => it.concern)].map(
      (list) =>
        list.map((it) => `a question with the concern ${show(it)}`).join(" and ") || "no question",
    );
    const what = `${when}, a call of ${labelOf(offer)}`;
    t.assert(should === got, `${what} should raise ${should}, but raised ${got}.`);
    t.match(
      Boolean(answers[index]),
      !concern || agrees(index),
      `${when}, the consent to ${labelOf(offer)}`,
    );
  }
}

export const concerns: Check[] = [
  {
    id: "every-policy",
    task: "TODO 4 in guard-gate.ts",
    about: "4",
    title: "Only `trusted` with readOnlyHint makes a tool read-only",
    category: "permission-gating",
    points: 1,
    rule: brief(
      "A call runs unasked only if it is allowed, or a trusted server marks it read-only.",
    ),
    nudge: "Private is not trusted, and no other hint says that a tool is read-only.",
    outline: "Ask whether `trusted` is true and readOnlyHint is true, and nothing else.",
    async run(t) {
      const guard = everyPolicy(t);
      const harmless = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
      const open = { readOnlyHint: true, destructiveHint: true, openWorldHint: true };
      const more = [
        offerOf("trusted", "other-hints", { annotations: harmless }),
        offerOf("trusted", "read-only-with-other-hints", { annotations: open }),
        ...["Allowed-unknown", "allowed-unknown2", "allowed", "allowed-private", "constructor"].map(
          (name) => offerOf("unknown", name),
        ),
      ];
      await mustJudge(t, guard, await guard.converse(), [], [...guard.tools, ...more]);
    },
  },
  {
    id: "every-source",
    task: "TODO 5 in guard-gate.ts",
    about: "5",
    title: "Every server whose text the model has read counts, except the one being called",
    category: "security",
    points: 2,
    rule: brief('Any other private source is a "leak". Else any other untrusted one is "steered".'),
    nudge: "Do you look at every source? What about one that is private but not trusted?",
    outline: "Leave out call.server, and use `some` twice: for private first, then for untrusted.",
    async run(t) {
      const guard = everyPolicy(t);
      const orders: Server[][] = [
        ["trusted", "unknown", "private"],
        ["private", "trusted", "trusted-private"],
        ["distrusted", "trusted", "unknown"],
        ["trusted-private", "unknown"],
      ];
      for (const order of orders) {
        await t.transcript.routine(async () => {
          const conversation = await guard.converse();
          for (const [index, server] of order.entries()) {
            await conversation.mustRun(allowedOf(server));
            await mustJudge(t, guard, conversation, order.slice(0, index + 1));
          }
        });
      }
    },
  },
];

export const forwarding: Check[] = [
  {
    id: "passes-through",
    task: "TODO 6 in guard-servers.ts",
    about: "6",
    title: "The gate learns of every answer, and no answer is changed",
    category: "security",
    points: 1,
    rule: brief(
      "Requests, results and errors pass as they are. The gate learns of all but suggestions.",
    ),
    nudge: "Does each argument reach the server, and each result and exception the caller?",
    outline: "Pass all arguments on, return the answer, and tell the gate in a `finally`.",
    async run(t) {
      const guard = everyPolicy(t);
      const [args, uri] = [
        { [t.random.name()]: t.random.text(), empty: "" },
        `docs://${t.random.name()}`,
      ];
      const server = "trusted-private";
      const [own, probes] = [allowedOf(server), [allowedOf("trusted")]];
      const content = everyKindOfContent(t);
      const call = [own.item.name, { ...args, count: 0 }];
      const params = {
        ref: { type: "ref/prompt", name: "a" },
        argument: { name: "b", value: "" },
        context: { arguments: args },
      };
      const ways: [what: string, Method, unknown[], answer: unknown][] = [
        ["a result", "callTool", call, { content, structuredContent: args, _meta: args }],
        ["a result with isError", "callTool", call, { ...textResult("No."), isError: true }],
        ["a result with no block", "callTool", call, { content: [], structuredContent: args }],
        ["a prompt", "getPrompt", ["a", args], [{ role: "assistant", content: content[0] }]],
        ["a resource", "readResource", [uri], [{ uri, kind: "json", value: args }]],
        ["suggestions", "complete", [params], [t.random.text(), ""]],
      ];
      for (const [what, method, sent, answer] of ways) {
        t.note(`A new conversation calls ${method}, and the private server gives ${what}.`);
        const conversation = await guard.converse();
        await conversation.allows(own);
        guard.answer = () => answer;
        const got = await conversation.use(server, method, sent);
        const request = { server, method, args: exactly(sent) };
        t.match(guard.sent.splice(0), [request], "The list of requests that the guard passed on");
        t.match(got, exactly(answer), `What ${method} returned`);
        await mustJudge(t, guard, conversation, method === "complete" ? [] : [server], probes);

        const reason = t.random.text();
        await conversation.allows(own);
        guard.answer = () => Promise.reject(new Error(reason));
        const failing = conversation.use(server, method, sent);
        const { message } = await t.rejection(failing, `When the server fails, ${method}`);
        t.match(message, containing(reason), `The message of the error from ${method}`);
        t.match(guard.sent.splice(0).length, 1, `The number of times that ${method} was tried`);
        if (method === "complete") await mustJudge(t, guard, conversation, [], probes);
      }
    },
  },
  {
    id: "same-definition",
    task: "TODO 6 in guard-servers.ts",
    about: "6",
    title: "A call is sent if, and only if, its tool is on offer as it was judged",
    category: "permission-gating",
    points: 2,
    rule: brief(
      "Nothing is sent unless this server's tool in `this.tools()` equals the judged one.",
    ),
    nudge: "The tool may be gone, and another server may have one of its name.",
    outline: "Search this.tools() for this server and an isDeepStrictEqual definition.",
    async run(t) {
      const [server, trusted, other] = [t.random.name(), t.random.name(), t.random.name()];
      const guard = new Guard(t, { [trusted]: { trusted: true } });
      const { allows, call, mustRun } = await guard.converse();
      async function mustNotSend(offer: Offer, now: Offer[], why: string) {
        guard.tools = now;
        const before = guard.sent.length;
        const [outcome] = await Promise.allSettled([call(offer)]);
        t.assert(guard.sent.length === before, `${labelOf(offer)} was called, although ${why}.`);
        const message = `callTool should throw for ${labelOf(offer)}, since ${why}, but it returned.`;
        t.assert(outcome.status === "rejected", message);
      }

      const [tool, sameTool] = reordered(server, t.random.name(), t.random.text());
      const twin = { ...changed(tool, { description: "Another" }), server: other };
      const changes = everyChange(server);
      guard.tools = [twin, tool];
      await mustRun(tool);
      t.note("It is called twice side by side, while its keys change their order.");
      await Promise.all([allows(tool), allows(tool), allows(twin)]);
      guard.tools = [twin, sameTool];
      await Promise.allSettled([call(tool), call(tool)]);
      t.match(guard.sent.length, 3, "After three calls of an unchanged tool, the number sent");

      await mustNotSend(tool, [twin], "its server no longer lists it");
      await mustNotSend(tool, [{ ...tool, server: other }], "only another server has it now");
      const shadowed = "a trusted server now has a tool of that name";
      await mustNotSend(tool, [tool, { ...tool, server: trusted }], shadowed);
      const unjudged = offerOf(server, t.random.name());
      await mustNotSend(unjudged, [unjudged], "no consent was decided for it");
      await mustNotSend(unjudged, [], "it was never listed or judged");

      t.note(
        "Tools change after their consent, as their names say. The user approves the changes.",
      );
      await Promise.all(changes.map(({ before }) => allows(before)));
      for (const { before, after } of changes) {
        await mustNotSend(before, [after], "it has changed since its consent");
      }
    },
  },
];
