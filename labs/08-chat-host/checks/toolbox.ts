import {
  anyList,
  brief,
  type Check,
  deferred,
  exactly,
  inAnyOrder,
  type Json,
  type JsonObject,
  modern,
  namedServer,
  Refusal,
  show,
  someTool,
  someToolResult,
  type Tester,
  type ToolDefinition,
  textOf,
  textResult,
} from "../../../grader/author.ts";
import { allowAll, callOf, mustSay, succeeded, toolboxOf } from "./fixtures.ts";

/** As in the student's model.ts. */
const MODEL_TOOL_NAME = /^[A-Za-z0-9_-]{1,64}$/;

/** Servers whose names, and whose tools' names, collide in every way that a host must survive. */
function awkwardServers(t: Tester) {
  const [a, b, word] = [t.random.name(), t.random.name(), t.random.name()];
  const long = word.padEnd(120, "x");
  const names = {
    [a]: [word, `${b}__${word}`, `${word}.get`, `${word}_get`, `${long}1`, `${long}2`],
    [`${a}__${b}`]: [word],
    [`my ${b}`]: [word],
  };
  return Object.entries(names).map(([name, tools], index) =>
    namedServer(t, {
      name,
      speaks: index === 1 ? "legacy" : "both",
      tools: tools.map((each) => someTool(t, each)),
      on: { "tools/call": (params) => textResult(`${name} ran ${textOf(params.name)}`) },
    }),
  );
}

export const offering: Check[] = [
  {
    id: "offers-tools",
    title: "The model is offered each tool, with its description and schema",
    category: "primitives",
    points: 2,
    about: "3",
    rule: brief(
      "A tool is offered as server__tool, with its description and input schema unchanged.",
    ),
    hints: {
      nudge: "The description and the schema are all that the model knows of a tool.",
      outline: "Map each { server, item } to { name, description, inputSchema }.",
    },
    async run(t) {
      const servers = (["legacy", "both"] as const).map((speaks) =>
        namedServer(t, { speaks, tools: [someTool(t), someTool(t)] }),
      );
      const toolbox = await toolboxOf(t, servers);
      const wanted = servers.flatMap(({ name, script }) =>
        (script.tools ?? []).map((tool) => ({ ...tool, name: `${name}__${tool.name}` })),
      );
      t.match(await toolbox.offer(), inAnyOrder(wanted), "The offer");
      t.match(await toolbox.offer(), inAnyOrder(wanted), "The second offer");
    },
  },
  {
    id: "valid-names",
    title: "Every name in the offer is unique, and one that a model API accepts",
    category: "primitives",
    points: 2,
    about: "3",
    rule: modern(
      "server/tools#tool-names",
      "Names are unique only within a server, and may have dots.",
    ),
    hints: {
      nudge: "Replacing dots, or cutting a name short, can make two names the same.",
      outline: "Replace bad characters, cut to 64, and add a number while the name is taken.",
    },
    async run(t) {
      const servers = awkwardServers(t);
      const offer = await (await toolboxOf(t, servers)).offer();
      const tools = servers.flatMap(({ script }) => script.tools ?? []);
      t.match(offer?.length, tools.length, "The number of tools in the offer");
      const names = t.match(offer, anyList, "The offer").map((tool) => tool?.name);
      for (const [index, name] of names.entries()) {
        const isValid = MODEL_TOOL_NAME.test(textOf(name));
        t.assert(isValid, `A model API would refuse the name ${show(name, 200)}.`);
        t.assert(names.indexOf(name) === index, `Two tools are offered as ${show(name)}.`);
      }
    },
  },
];

export const running: Check[] = [
  {
    id: "routes-calls",
    title: "Each call reaches its own server, under the tool's own name",
    category: "primitives",
    points: 3,
    about: "5",
    rule: brief("Tools of the same name on two servers both stay reachable."),
    hints: {
      nudge: "A name that you have changed cannot be taken apart again.",
      outline: "Look the name up in this.offered, and call item.name on that server's client.",
    },
    async run(t) {
      const servers = awkwardServers(t);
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
    hints: {
      nudge: "A promise is truthy, even one that will resolve with false.",
      outline:
        "Await this.consent({ server, tool, args }) for every call. On false, return a failure.",
    },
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

      for (const allowed of [true, false]) {
        answer = deferred<boolean>();
        const call = callOf(t, offer, tool, { [t.random.name()]: t.random.text() });
        const before = server.asked("tools/call").length;
        const outcome = toolbox.run(call);
        await t.settle();
        const ran = () => server.asked("tools/call").length - before;
        t.assert(ran() === 0, "The tool ran before the user had answered.");
        const question = { server: server.name, tool, args: exactly(call.args) };
        t.match(questions.splice(0), [question], "What consent was asked about");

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
    hints: {
      nudge: "There are two kinds of error on the wire, and models also make names up.",
      outline:
        "Copy result.isError. Put the call in try/catch, and return failure(call, reasonOf(error)).",
    },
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

      t.note("Asking for consent throws, once.");
      const noAnswer = t.random.text();
      consent = () => Promise.reject(new Error(noAnswer));
      await mustFail(failing, [noAnswer], "a consent that throws");
      consent = allowAll;

      server.script.tools = [failing, refused];
      server.announce();
      await toolbox.offer();
      const stale = { method: "tools/call", params: { name: gone.name } };
      server.wire.never(stale, "Your host called a tool that is no longer on offer.");
      await mustFail(gone, [], "a name that is no longer on offer");
      await server.crash();
      await mustFail(failing, [], "a call to a dead server");
    },
  },
];
