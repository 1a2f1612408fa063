import {
  brief,
  checkGroup,
  everyKindOfContent,
  exactly,
  legacy,
  oneOf,
  show,
  someTextBlock,
  someToolResult,
} from "../../../grader/author.ts";
import { newClient, readyClient } from "./fixtures.ts";

const NO_ARGUMENTS = oneOf(undefined, exactly({}));
const USES = [
  ["callTool", "tools/call", { content: [] }],
  ["readResource", "resources/read", { contents: [] }],
  ["getPrompt", "prompts/get", { messages: [] }],
] as const;

export const calls = checkGroup({ points: 2 }, [
  {
    id: "call-tool",
    title: "callTool sends tools/call, and returns the whole result",
    category: "primitives",
    about: "4 callTool",
    rule: legacy("server/tools#calling-tools", "tools/call has a name, and perhaps arguments."),
    nudge: "The brief's table has the method and the names of its params.",
    outline:
      'In `require`, throw if `this.server` is unset, or its capabilities lack the feature. In `callTool`, call this.require("tools"), and return this.link.request("tools/call", { name, arguments: args }, options).',
    async run(t) {
      const { client, answered, options, optionsArrived } = await readyClient(t);
      const [name, args] = [t.random.name(), { text: t.random.text(), count: 0, next: null }];
      const result = {
        content: everyKindOfContent(t),
        structuredContent: { n: 0 },
        _meta: { n: 1 },
      };
      const request = await answered(client.callTool(name, args, options), "tools/call", result);
      t.match(request, { params: { name, arguments: exactly(args) } }, "The request");
      await optionsArrived();
      const bare = await answered(client.callTool(name), "tools/call", someToolResult(t));
      t.match(bare, { params: { name, arguments: NO_ARGUMENTS } }, "The request");
    },
  },
  {
    id: "two-kinds-of-failure",
    title: "A denied call rejects with its code, and an isError result is returned",
    category: "error-codes",
    about: "4 callTool",
    rule: legacy(
      "server/tools#error-handling",
      "Protocol errors and tool errors are two different things.",
    ),
    nudge: "One is for your program to handle. The other is for the model to read.",
    outline: "Catch nothing in `callTool`, and do not look at `isError`.",
    async run(t) {
      const { client, wire, answered } = await readyClient(t);
      await answered(client.callTool(t.random.name()), "tools/call", {
        ...someToolResult(t),
        isError: true,
      });
      const refusals = [
        ["callTool", "tools/call", [-32602, -32601, -32603, t.random.int(-32000, -1)]],
        ["readResource", "resources/read", [-32002]],
        ["getPrompt", "prompts/get", [-32602]],
      ] as const;
      for (const [use, method, codes] of refusals) {
        t.about = `4 ${use}`;
        for (const code of codes) {
          const [call, data] = [
            client[use](`notes://${t.random.name()}`),
            { why: t.random.name() },
          ];
          wire.refuse(await wire.expect(method), code, t.random.text(), data);
          t.match(await t.rejection(call, `A refused ${use}`), { code, data }, "The exception");
        }
      }
    },
  },
  {
    id: "read-resource",
    title: "readResource returns every item of the contents",
    category: "primitives",
    about: "4 readResource",
    rule: legacy(
      "server/resources#reading-resources",
      "A read may give several items, as text or as blobs.",
    ),
    nudge: "Return the result, not the first thing in it.",
    outline:
      'Call this.require("resources"), and return this.link.request("resources/read", { uri }, options).',
    async run(t) {
      const { client, answered, options, optionsArrived } = await readyClient(t);
      const uri = `notes://${t.random.name()}/a%20b/../é/`;
      const contents = [
        { uri, text: t.random.text() },
        { uri, blob: btoa(t.random.plainText()) },
      ];
      const request = await answered(client.readResource(uri, options), "resources/read", {
        contents,
        _meta: { n: 0 },
      });
      t.match(request, { params: { uri } }, "The request");
      await optionsArrived();
      t.note("the same read again, when the resource has changed");
      await answered(client.readResource(uri), "resources/read", { contents: [] });
    },
  },
  {
    id: "get-prompt",
    title: "getPrompt sends the name and the arguments",
    category: "primitives",
    about: "4 getPrompt",
    rule: legacy(
      "server/prompts#getting-a-prompt",
      "prompts/get has a name, and perhaps arguments.",
    ),
    nudge: "It has the same shape as a tool call.",
    outline:
      'Call this.require("prompts"), and return this.link.request("prompts/get", { name, arguments: args }, options).',
    async run(t) {
      const { client, answered, options, optionsArrived } = await readyClient(t);
      const [name, args] = [t.random.name(), { topic: t.random.text(), tone: "" }];
      const messages = ["user", "assistant"].map((role) => ({ role, content: someTextBlock(t) }));
      const request = await answered(client.getPrompt(name, args, options), "prompts/get", {
        messages,
        description: t.random.text(),
      });
      t.match(request, { params: { name, arguments: exactly(args) } }, "The request");
      await optionsArrived();
      await answered(client.getPrompt(name, args), "prompts/get", { messages: [] });
      const bare = await answered(client.getPrompt(name), "prompts/get", { messages });
      t.match(bare, { params: { name, arguments: NO_ARGUMENTS } }, "The request");
    },
  },
  {
    id: "not-before-handshake",
    title: "Nothing is asked before the handshake",
    category: "lifecycle",
    about: "4 require",
    rule: legacy("basic/lifecycle#initialization", "Initialization is the first interaction."),
    nudge: "`this.server` tells whether the handshake is done.",
    outline: "In `require`, throw while `this.server` is unset. Call it before every request.",
    async run(t) {
      const ready = await readyClient(t);
      await ready.answered(ready.client.callTool(t.random.name()), "tools/call", someToolResult(t));
      const { client, wire } = await newClient(t);
      wire.never({}, "Your client sent this before initialize() was called.");
      for (const [use, method, result] of USES) {
        wire.on(method, () => result);
        await t.rejection(client[use](`notes://${t.random.name()}`), `${use} before initialize`);
      }
    },
  },
  {
    id: "declared-only",
    title: "Only features that the server declared are used",
    category: "permission-gating",
    about: "4 require",
    rule: brief("A call for a feature that the server did not declare throws, and sends nothing."),
    nudge: "A capability of `{}` is declared. Each method needs its own feature.",
    outline: "In `require`, throw unless `this.server.capabilities[feature]` is there.",
    async run(t) {
      for (const declared of [["tools"], ["resources"], ["prompts"], []]) {
        const capabilities = Object.fromEntries(declared.map((feature) => [feature, {}]));
        const { client, wire } = await readyClient(t, capabilities);
        t.note(`the server's capabilities are ${show(capabilities)}`);
        for (const [use, method, result] of USES) {
          const [feature = ""] = method.split("/");
          wire.on(method, () => result);
          const call = client[use](`notes://${t.random.name()}`);
          if (declared.includes(feature)) {
            await call;
          } else {
            wire.never({ method }, `The server did not declare ${feature}.`);
            await t.rejection(call, `${method} without the ${feature} capability`);
          }
        }
      }
    },
  },
]);
