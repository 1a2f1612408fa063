import {
  brief,
  type Check,
  containing,
  ELICIT,
  exactly,
  type Json,
  legacy,
  sdkTransport,
  show,
  someToolResult,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { newServer, someForm } from "./fixtures.ts";

const ACTIONS = "client/elicitation#response-actions";
const YES = { action: "accept", content: { confirm: true } } as const;

/** A running handler, and a way to have it `elicit` while the client gives this answer. */
async function eliciting(t: Tester) {
  const server = await newServer(t);
  const wire = await server.client();
  const call = await server.call(wire);
  return async (
    answer: object,
    form: { message: string; requestedSchema: object } = someForm(t),
  ) => {
    const outcome = call.elicit(form.message, form.requestedSchema);
    wire.reply(await wire.expect(ELICIT, form), answer);
    return t.until(outcome, "`elicit` to finish");
  };
}

/** A server with a tool behind `confirmed`, whose handler runs here in the grader. */
async function destructive(t: Tester) {
  const server = await newServer(t, { guarded: true });
  const name = t.random.name();
  const runs: { args: Json; result: object }[] = [];
  await server.remote.addDestructiveTool(name, (args, requestId) => {
    t.atEnd(() => t.assert(requestId !== undefined, "The handler was not given the context."));
    const result = someToolResult(t);
    runs.push({ args, result });
    return result;
  });

  /** Calls the tool, and waits for its question. */
  async function call(wire: Wire) {
    const args = { target: t.random.name() };
    const before = runs.length;
    const result = wire.result("tools/call", { name, arguments: args });
    const question = await wire.expect(ELICIT);
    await t.settle();
    t.assert(runs.length === before, "The tool ran before the person had answered.", question);
    return { args, result, question };
  }

  return {
    server,
    name,
    runs,
    call,
    async isDoneOnYes(wire: Wire): Promise<void> {
      const before = runs.length;
      const { args, result, question } = await call(wire);
      const requestedSchema = { properties: { confirm: { type: "boolean" } } };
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

export const confirming: Check[] = [
  {
    id: "elicits",
    title: "`elicit` sends the form, and tells the three answers apart",
    category: "primitives",
    points: 2,
    about: "3",
    rule: legacy(
      ACTIONS,
      "An answer is accept, decline or cancel, and only the first carries data.",
    ),
    hints: {
      nudge:
        "A declined form has no content to check, and any that comes with it counts for nothing.",
      outline:
        "Ask with `{ message, requestedSchema }`. Return `{ action }` for the two refusals before you look at `content`.",
    },
    async run(t) {
      const elicit = await eliciting(t);
      const content = { city: t.random.name(), nights: t.random.int(1, 9) };
      const accepted = { action: "accept", content };
      t.match(await elicit(accepted), accepted, "What `elicit` gave");
      for (const action of ["decline", "cancel"]) {
        for (const answer of [{ action }, { action, content }]) {
          t.match(await elicit(answer), { action, content: undefined }, "What `elicit` gave");
        }
      }
      const requestedSchema = { type: "object", properties: {} };
      const ofEmpty = await elicit(
        { action: "accept" },
        { message: t.random.text(), requestedSchema },
      );
      t.match(ofEmpty, { action: "accept", content: {} }, "What `elicit` gave");
    },
  },
  {
    id: "answer-checked",
    title: "An answer that does not fit the form never reaches the handler",
    category: "security",
    points: 2,
    about: "3",
    rule: legacy(
      "client/elicitation#form-mode-security",
      "A server checks the data against its schema. This lab requires it.",
    ),
    hints: {
      nudge: "Any program can claim to be a client, and send any action and any content.",
      outline:
        'Throw unless the action is "accept" and `schemaProblem(requestedSchema, content ?? {})` finds nothing.',
    },
    async run(t) {
      const elicit = await eliciting(t);
      const content = { city: t.random.name() };
      await elicit({ action: "accept", content });
      for (const answer of [
        { action: "accept", content: { ...content, nights: -t.random.int(1, 9) } },
        { action: "accept", content: { city: t.random.int(1, 9) } },
        { action: "accept" },
        { action: t.random.name(), content },
      ]) {
        await t.rejection(elicit(answer), `With the answer ${show(answer)}, \`elicit\``);
      }
    },
  },
  {
    id: "confirmed",
    title: "A destructive tool asks each time, and runs after a yes",
    category: "permission-gating",
    points: 3,
    about: "4",
    rule: brief("The handler runs once, after the person has accepted with `confirm: true`."),
    hints: {
      nudge: "One yes covers one call.",
      outline:
        "`await elicit(context, describe(args), CONFIRM_FORM)`, and on a yes return `handler(args, context)`.",
    },
    async run(t) {
      const tool = await destructive(t);
      const wire = await tool.server.client();
      await tool.isDoneOnYes(wire);
      await tool.isDoneOnYes(wire);
    },
  },
  {
    id: "left-undone",
    title: "Decline, cancel and an unticked box leave it undone",
    category: "permission-gating",
    points: 4,
    about: "4",
    rule: legacy(ACTIONS, "Only accept is approval. In this lab it also needs `confirm: true`."),
    hints: {
      nudge: 'There are more ways to not say yes than "decline".',
      outline: "Test for the one yes, and return a `toolError` for everything else.",
    },
    async run(t) {
      const tool = await destructive(t);
      const wire = await tool.server.client();
      await tool.isDoneOnYes(wire);
      for (const answer of [
        { action: "decline" },
        { action: "cancel" },
        { action: "accept", content: { confirm: false } },
        { action: "accept", content: { confirm: "false" } },
        { ...YES, action: "decline" },
      ]) {
        const { result, question } = await tool.call(wire);
        wire.reply(question, answer);
        await tool.isUndone(result, `the answer was ${show(answer)}`);
      }
    },
  },
  {
    id: "fails-closed",
    title: "If the person cannot be asked, or the call is cancelled, nothing is done",
    category: "permission-gating",
    points: 3,
    about: "4",
    rule: brief("A failure to ask is not a yes, and neither is a yes to a cancelled call."),
    hints: {
      nudge: "What does your guard do for a client that has no way to show a form?",
      outline:
        "Let the exception of `elicit` fly: lab 02 turns it into `isError`. Call `context.signal.throwIfAborted()` just before the handler.",
    },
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
    about: "4",
    rule: brief("The server's questions work with a client that you did not write."),
    hints: {
      nudge:
        "The official client refuses a question whose params are not as the specification has them.",
      outline:
        "Make the other server checks pass first. The params are `message` and `requestedSchema`.",
    },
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
];
