import {
  brief,
  type Check,
  deferred,
  exactly,
  type Json,
  type JsonObject,
  modern,
  namedServer,
  Refusal,
  someTool,
  someToolResult,
  type ToolDefinition,
  textResult,
} from "../../../grader/author.ts";
import { allowAll, callOf, changeTools, mustSay, succeeded, toolboxOf } from "./fixtures.ts";
import { collidingServers } from "./offer.ts";

export const running: Check[] = [
  {
    id: "routes-calls",
    title: "Each call reaches its own server, under the tool's own name",
    category: "primitives",
    points: 3,
    about: "5",
    rule: brief("Tools of the same name on two servers both stay reachable."),
    nudge:
      "You cannot get the server and the tool back from a name that you have changed. Where did you store them?",
    outline:
      "Look the name up in `this.offered`. After consent, await " +
      "`this.servers.client(server).callTool(item.name, call.args)`. Return `{ callId: " +
      "call.id, parts: resultParts(result), isError: result.isError === true }`.",
    async run(t) {
      const servers = collidingServers(t);
      const toolbox = await toolboxOf(t, servers);
      const offer = await t.transcript.routine(() => toolbox.offer());
      for (const server of servers) {
        for (const tool of server.script.tools ?? []) {
          await t.transcript.routine(async () => {
            const call = callOf(t, offer, tool, { [t.random.name()]: t.random.text() });
            t.note(`The model calls ${call.name}.`);
            const outcome = await toolbox.run(call);
            const sent = { name: tool.name, arguments: exactly(call.args) };
            const last = server.asked("tools/call").at(-1);
            t.match(last, sent, `The last call that ${server.name} got`);
            t.match(outcome, { callId: call.id, isError: succeeded }, "The outcome");
            mustSay(t, outcome?.parts, [`${server.name} ran ${tool.name}`], "The outcome");
          });
        }
      }
    },
  },
  {
    id: "consent-first",
    title: "A tool runs only after consent",
    category: "permission-gating",
    points: 4,
    about: "5",
    rule: modern(
      "index#key-principles",
      "A host gets the user's consent before it invokes any tool.",
    ),
    nudge:
      "Do you wait for the answer? A promise is truthy, even one that will resolve with false.",
    outline:
      "Await this.consent({ server, tool, args }) for every call. On false, return a failure.",
    async run(t) {
      const tool = { ...someTool(t), annotations: { readOnlyHint: true } };
      const on = { "tools/call": () => someToolResult(t) };
      const server = namedServer(t, { speaks: "both", tools: [tool], on });
      const questions: Json[] = [];
      let answer = deferred<boolean>();
      const toolbox = await toolboxOf(t, [server], (question) => {
        questions.push(question);
        return answer.value;
      });
      const offer = await t.transcript.routine(() => toolbox.offer());

      // The same call comes three times: an answer holds for one call only.
      const same = { [t.random.name()]: t.random.text(), list: [0, { deep: null }] };
      const turns = [
        [same, true],
        [same, false],
        [same, true],
        [{}, false],
      ] as const;
      for (const [args, allowed] of turns) {
        answer = deferred<boolean>();
        const call = callOf(t, offer, tool, args);
        const before = server.asked("tools/call").length;
        const outcome = toolbox.run(call);
        await t.settle();
        const ran = () => server.asked("tools/call").length - before;
        t.assert(ran() === 0, "The tool ran before the user had answered.");
        const question = { server: server.name, tool, args: exactly(call.args) };
        t.match(questions.splice(0), [question], "The list of questions about this call");

        t.note(`The user says ${allowed ? "yes" : "no"}.`);
        answer.put(allowed);
        const isError = allowed ? succeeded : true;
        t.match(await outcome, { callId: call.id, isError }, "The outcome");
        await t.settle();
        t.match(ran(), Number(allowed), "The number of times that the tool ran");
      }
    },
  },
  {
    id: "failures-reach-model",
    title: "Whatever goes wrong with a call, the model is told",
    category: "error-codes",
    points: 3,
    about: "5",
    rule: brief(
      "Tool errors, JSON-RPC errors, unknown names and dead servers give an outcome with isError.",
    ),
    nudge:
      "MCP has two kinds of error, and a model can also invent a name. Which case does your code miss?",
    outline:
      "Return a `failure` for a name that is not in `this.offered`. Copy `result.isError`. " +
      "Put the consent and the call in one try/catch, and return `failure(call, " +
      "reasonOf(error))`.",
    async run(t) {
      const [failing, refused, gone] = [someTool(t), someTool(t), someTool(t)];
      const [why, whyNot] = [t.random.text(), t.random.text()];
      const call = ({ name }: JsonObject) =>
        name === failing.name ? { ...textResult(why), isError: true } : new Refusal(-32603, whyNot);
      const tools = [failing, refused, gone];
      const server = namedServer(t, { speaks: "both", tools, on: { "tools/call": call } });
      let consent = allowAll;
      const toolbox = await toolboxOf(t, [server], () => consent());
      const first = await t.transcript.routine(() => toolbox.offer());

      async function mustFail(tool: ToolDefinition, words: string[], what: string) {
        const call = callOf(t, first, tool);
        const outcome = await toolbox.run(call);
        t.match(outcome, { callId: call.id, isError: true }, `The outcome of ${what}`);
        mustSay(t, outcome?.parts, words, `The outcome of ${what}`);
      }
      await mustFail(failing, [why], "a result with isError");
      await mustFail(refused, [whyNot], "a JSON-RPC error");
      t.match(server.asked("tools/call").length, 2, "After two consents, the number of tools/call");

      t.note("Asking for consent throws, once.");
      const noAnswer = t.random.text();
      consent = () => Promise.reject(new Error(noAnswer));
      await mustFail(failing, [noAnswer], "a consent that throws");
      t.match(
        server.asked("tools/call").length,
        2,
        "With no new consent, the number of tools/call",
      );
      consent = allowAll;

      await changeTools(t, server, [failing, refused]);
      await toolbox.offer();
      const stale = { method: "tools/call", params: { name: gone.name } };
      server.wire.never(stale, "Your host called a tool that is no longer on offer.");
      await mustFail(gone, [], "a name that is no longer on offer");
      await server.crash();
      await mustFail(failing, [], "a call to a dead server");
    },
  },
];
