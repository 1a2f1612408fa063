import {
  awkwardToolResults,
  brief,
  checkGroup,
  containing,
  exactly,
  inAnyOrder,
  including,
  legacy,
  show,
  someError,
} from "../../../grader/author.ts";
import {
  ANY_ARGUMENTS,
  calls,
  gotInputs,
  NEEDS_TEXT,
  neverRuns,
  newServer,
  optionalFields,
  refusesAll,
  uses,
} from "./fixtures.ts";

export const tools = checkGroup({ about: "A5" }, [
  {
    id: "tools-list",
    title: "tools/list gives every definition whole",
    category: "primitives",
    points: 2,
    about: "A4",
    rule: legacy(
      "server/tools#listing-tools",
      "tools/list gives the tools' definitions, and needs no params.",
    ),
    nudge: "An entry has a definition and a handler. Only one of them is for the client.",
    outline: "Return { tools } with the `definition` of each entry in `this.all()`.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      await wire.gives("tools/list", undefined, { tools: [] });
      const extras = {
        ...optionalFields(t),
        annotations: { readOnlyHint: true, openWorldHint: false },
        outputSchema: ANY_ARGUMENTS,
      };
      const added = [await server.tool({ inputSchema: NEEDS_TEXT }), await server.tool(extras)];
      const expected = inAnyOrder(added.map(({ definition }) => definition));
      await wire.gives("tools/list", undefined, { tools: expected });
    },
  },
  {
    id: "tools-call",
    title: "tools/call runs the named tool with its arguments",
    category: "primitives",
    points: 3,
    rule: legacy(
      "server/tools#calling-tools",
      "tools/call names a tool. Its arguments are optional.",
    ),
    nudge: "What does the handler get if the request has no `arguments`?",
    outline:
      "1. Throw InvalidParams unless `name` is a string and `arguments` ({} if absent) is an object. 2. Find the tool with `this.get`, or throw `this.unknown(name)`. 3. If there is an allow-list, call `this.gate`. 4. If `schemaProblem` finds a problem, throw the policy's `badArguments`. 5. Return await handler(args, context) inside a `try`. In the `catch`, rethrow an RpcError, and return a `toolError` with the message of anything else.",
    async run(t) {
      const server = await newServer(t);
      const [first, second] = [await server.tool({ inputSchema: NEEDS_TEXT }), await server.tool()];
      const wire = await server.client();
      const args = { text: t.random.text(), count: 0 };
      gotInputs(t, await calls(t, wire, first, args), args);
      gotInputs(t, await uses(t, wire, second, "tools/call", { name: second.name }), {});
      await calls(t, wire, first, args);
    },
  },
  {
    id: "result-whole",
    title: "A tool's result passes through unchanged",
    category: "wire-fidelity",
    points: 1,
    rule: brief("The handler's result goes back as it is. Later labs depend on that."),
    nudge: "A result may hold more than content, and in lab 15 it holds none.",
    outline: "Return the same object that the handler gave.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const interim = { resultType: "input_required", requestState: t.random.name() };
      let returns = {};
      const { name } = await server.tool({}, () => ({ returns }));
      const others = awkwardToolResults(t).map(({ value }) => value);
      for (returns of [...others.reverse(), interim]) {
        await wire.gives("tools/call", { name }, exactly(returns));
      }
    },
  },
  {
    id: "tool-throws",
    title: "A tool that throws gives an isError result",
    category: "error-codes",
    points: 3,
    rule: legacy(
      "server/tools#error-handling",
      "A tool's own failure is a result with isError: true.",
    ),
    nudge: "When does a `try` catch a rejected promise? And is every thrown value an Error?",
    outline:
      "try { return await handler(...) } catch: return toolError with the message, or String(error).",
    async run(t) {
      const server = await newServer(t);
      const [working, wire] = [await server.tool(), await server.client()];
      const [throws, sudden] = [t.random.text(), t.random.name()];
      await server.remote.addBrokenTool({ name: sudden, inputSchema: ANY_ARGUMENTS }, throws);
      const rejecting = await server.tool({}, () => ({ throws }));
      const throwingText = await server.tool({}, () => ({ throws, as: "text" }));
      const expected = {
        isError: true,
        content: including({ type: "text", text: containing(throws) }),
      };
      for (const name of [sudden, rejecting.name, throwingText.name]) {
        const thrown = name === throwingText.name ? show(throws) : `new Error(${show(throws)})`;
        t.note(`${name} throws ${thrown}`);
        const result = await wire.result("tools/call", { name });
        t.match(result, expected, "The result of a tool that threw");
      }
      const runs = rejecting.calls.length;
      t.assert(runs === 1, `The handler that threw should run once, but ran ${runs} times.`);
      await calls(t, wire, working);
    },
  },
  {
    id: "rpc-error",
    title: "An RpcError from a tool keeps its code and data",
    category: "error-codes",
    points: 1,
    rule: brief("An RpcError is a deliberate refusal, and becomes the error response."),
    nudge: "One kind of exception should get past the `catch` in `call`.",
    outline: "Rethrow an RpcError there. In `respond`, copy its code, message and data.",
    async run(t) {
      const server = await newServer(t);
      const refuses = someError(t);
      const [{ name }, wire] = [await server.tool({}, () => ({ refuses })), await server.client()];
      for (refuses.code of [t.random.int(1, 999), -32602, -32603]) {
        t.match(await wire.error("tools/call", { name }), refuses, "The error");
      }
    },
  },
  {
    id: "malformed-call",
    title: "A call with no name, or arguments that are not an object, is -32602",
    category: "error-codes",
    points: 1,
    rule: brief("A malformed tools/call is InvalidParams under every policy."),
    nudge: "This is about the shape of the request, before any tool is looked up.",
    outline:
      "First of all, throw InvalidParams unless `name` is a string, and `arguments` is absent or passes `isObject`.",
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool(), await server.client()];
      await calls(t, wire, tool);
      neverRuns(t, tool, "the call was malformed");
      const { name } = tool;
      const each = [
        undefined,
        { name: [name] },
        { name, arguments: [] },
        { name, arguments: "" },
        { name: t.random.name(), arguments: 7 },
      ];
      await refusesAll(t, wire, "tools/call", each, -32602);
    },
  },
  {
    id: "policy-codes",
    title: "Unknown tools and bad arguments get the policy's codes",
    category: "error-codes",
    points: 2,
    rule: brief("The policy is data: the server uses whatever codes it is given."),
    nudge: "This check hands your server a policy with made-up codes.",
    outline: "Throw RpcErrors with `this.policy.unknownTool` and `this.policy.badArguments`.",
    async run(t) {
      const server = await newServer(t);
      const { name } = await server.tool({ inputSchema: NEEDS_TEXT });
      const wire = await server.client();
      t.note(`the policy is ${show(server.policy)}`);
      for (const unknown of [t.random.name(), name.toUpperCase(), "toString"]) {
        await wire.error("tools/call", { name: unknown }, server.policy.unknownTool);
      }
      await wire.error("tools/call", { name, arguments: {} }, server.policy.badArguments);
    },
  },
  {
    id: "arguments-validated",
    title: "Arguments that break the schema never reach the handler",
    category: "security",
    points: 2,
    rule: legacy("server/tools#security-considerations", "Servers must validate all tool inputs."),
    nudge: "Clients send whatever the model wrote. Absent arguments can break a schema too.",
    outline:
      "Call schemaProblem(inputSchema, args) before the handler, and stop if it says anything.",
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool({ inputSchema: NEEDS_TEXT }), await server.client()];
      const text = t.random.text();
      await calls(t, wire, tool, { text });
      neverRuns(t, tool, "its arguments did not fit its inputSchema");
      for (const args of [undefined, { text: 7 }, { text, count: 1.5 }]) {
        await wire.request("tools/call", { name: tool.name, arguments: args });
      }
      for (const rule of [{ additionalProperties: false }, { properties: NEEDS_TEXT.properties }]) {
        const other = await server.tool({ inputSchema: { ...ANY_ARGUMENTS, ...rule } });
        neverRuns(t, other, `its arguments did not fit ${show(rule)}`);
        await wire.request("tools/call", { name: other.name, arguments: { count: "1" } });
      }
    },
  },
]);
