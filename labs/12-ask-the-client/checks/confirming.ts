import {
  type Action,
  anyId,
  brief,
  checkGroup,
  containing,
  ELICIT,
  exactly,
  type Json,
  legacy,
  matches,
  sdkTransport,
  show,
  someToolResult,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { ACTIONS } from "./elicits.ts";
import { newServer } from "./fixtures.ts";

export const YES = { action: "accept", content: { confirm: true } } as const;

type Args = { target: string; [name: string]: unknown };

/** A server with a tool behind `confirmed`, whose handler runs here in the grader. */
export async function destructive(t: Tester) {
  const server = await newServer(t, { guarded: true });
  const name = t.random.name();
  const runs: { args: Json; result: object }[] = [];
  /** What the handler does in its next runs, before it goes back to an ordinary result. */
  const plans: Action[] = [];
  await server.remote.addDestructiveTool(name, (args, context) => {
    const isWhole = matches(context, { id: anyId, meta: {}, client: {} });
    t.atEnd(() => t.assert(isWhole, "The handler was not given the context."));
    const result = someToolResult(t);
    runs.push({ args, result });
    return plans.shift() ?? { returns: result };
  });

  /** Calls the tool, and waits for its question. */
  async function call(wire: Wire, args: Args = { target: t.random.name() }) {
    const before = runs.length;
    const result = wire.result("tools/call", { name, arguments: args });
    await t.settle();
    t.assert(runs.length === before, "The tool ran before the person had answered.");
    const question = await wire.expect(ELICIT);
    return { args, result, question };
  }

  return {
    server,
    name,
    runs,
    plans,
    call,
    async isDoneOnYes(wire: Wire, given?: Args): Promise<void> {
      const before = runs.length;
      const { args, result, question } = await call(wire, given);
      const requestedSchema = { properties: { confirm: { type: "boolean", default: undefined } } };
      const expected = { message: containing(args.target), requestedSchema };
      t.match(question.params, expected, "The question");
      wire.reply(question, YES);
      const got = await result;
      t.match(runs.slice(before), [{ args: exactly(args) }], "The list of the handler's runs");
      t.match(got, runs[before]?.result, "The result of tools/call");
    },
    /** For a tool that has run once, after a yes. */
    async isUndone(result: Promise<Record<string, unknown>>, why: string): Promise<void> {
      const got = await result;
      await t.settle();
      t.assert(runs.length === 1, `The tool ran, although ${why}.`, got);
      t.assert(got.isError === true, "Nothing was done, so the result should say isError.", got);
    },
  };
}

export const confirming = checkGroup({ category: "permission-gating", about: "4" }, [
  {
    id: "confirmed",
    title: "A destructive tool asks each time, and runs after a yes",
    points: 3,
    rule: brief("The handler runs once, after the person has accepted with `confirm: true`."),
    nudge: "Which function of this file already asks, and checks the answer?",
    outline:
      'On each call, await elicit(context, describe(args), CONFIRM_FORM). Return a `toolError` unless the action is "accept" and `content.confirm` is true. Then call context.signal.throwIfAborted(), and return handler(args, context).',
    async run(t) {
      const tool = await destructive(t);
      const wire = await tool.server.client();
      const args = { target: t.random.name(), reason: t.random.text() };
      await tool.isDoneOnYes(wire, args);
      await tool.isDoneOnYes(wire, args);
      t.note("The model puts a yes of its own into the arguments");
      await tool.isDoneOnYes(wire, { target: t.random.name(), confirm: true });
    },
  },
  {
    id: "left-undone",
    title: "After decline, cancel or an unticked box, the tool does not run",
    points: 4,
    rule: legacy(ACTIONS, "Only accept is approval. In this lab it also needs `confirm: true`."),
    nudge: 'Which answers other than "decline" are not a yes?',
    outline: "Test for the one yes, and return a `toolError` for everything else.",
    async run(t) {
      const tool = await destructive(t);
      const wire = await tool.server.client();
      await tool.isDoneOnYes(wire);
      for (const answer of [
        { action: "decline" },
        { action: "cancel" },
        { action: "accept", content: { confirm: false } },
        { action: "accept", content: { confirm: "false" } },
        { action: "accept", content: { confirm: "true" } },
        { action: "accept", content: { confirm: 1 } },
        { action: "accept", content: {} },
        { action: "accept" },
        { ...YES, action: "decline" },
        { ...YES, action: "cancel" },
        { content: YES.content },
      ]) {
        const { result, question } = await tool.call(wire);
        wire.reply(question, answer);
        await tool.isUndone(result, `the answer was ${show(answer)}`);
      }
      await tool.isDoneOnYes(wire);
    },
  },
  {
    id: "fails-closed",
    title: "If the person cannot be asked, or the call is cancelled, nothing is done",
    points: 3,
    rule: brief("A failure to ask is not a yes, and neither is a yes to a cancelled call."),
    nudge: "What does your guard do for a client that has no way to show a form?",
    outline:
      "Do not catch the exception of `elicit`: lab 02 turns it into `isError`. Call `context.signal.throwIfAborted()` just before the handler.",
    async run(t) {
      const tool = await destructive(t);
      const wire = await tool.server.client();
      await tool.isDoneOnYes(wire);

      const refused = await tool.call(wire);
      wire.refuse(refused.question, -32603, t.random.text());
      await tool.isUndone(refused.result, "the client answered with an error");

      const unable = await tool.server.client({});
      const unasked = unable.result("tools/call", { name: tool.name });
      await tool.isUndone(unasked, "this client cannot be asked");

      const cancelled = await tool.call(wire);
      t.note("The call's signal fires just as the yes arrives");
      await wire.remote.abortAtNextMessage();
      wire.reply(cancelled.question, YES);
      await tool.isUndone(cancelled.result, "its call had been cancelled");
    },
  },
  {
    id: "official-client",
    title: "The official client can confirm and decline",
    category: "wire-fidelity",
    points: 2,
    rule: brief("The server's questions work with a client that you did not write."),
    nudge:
      "The official client refuses a question whose params are not as the specification has them.",
    outline:
      "Make the other server checks pass first. The params are `message` and `requestedSchema`.",
    async run(t) {
      const [{ Client }, { ElicitRequestSchema }] = await t.graderWork(
        Promise.all([
          import("@modelcontextprotocol/sdk/client/index.js"),
          import("@modelcontextprotocol/sdk/types.js"),
        ]),
      );
      const tool = await destructive(t);
      const client = new Client(
        { name: "official", version: "1.0.0" },
        { capabilities: { elicitation: {} } },
      );
      t.cleanUp(() => client.close());
      let agrees = true;
      client.setRequestHandler(ElicitRequestSchema, () => (agrees ? YES : { action: "decline" }));
      const sdk = <T>(work: Promise<T>) => t.blame(work, "The official client");
      await sdk(client.connect(sdkTransport(await tool.server.connect())));

      const erase = () =>
        sdk(client.callTool({ name: tool.name, arguments: { target: t.random.name() } }));
      const result = await erase();
      t.assert(tool.runs.length === 1, "The person said yes, so the tool should have run once.");
      t.match(result, tool.runs[0]?.result, "The result of tools/call");
      agrees = false;
      await tool.isUndone(erase(), "the person declined");
    },
  },
]);
