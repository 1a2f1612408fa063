import {
  brief,
  type Check,
  exactly,
  legacy,
  oneOf,
  someTextBlock,
  someToolResult,
} from "../../../grader/author.ts";
import { EVERYTHING, newClient, readyClient } from "./fixtures.ts";

const NO_ARGUMENTS = oneOf(undefined, exactly({}));
const OPTIONS_LOST = "The call's options did not reach the transport.";

export const calls: Check[] = [
  {
    id: "call-tool",
    title: "callTool sends tools/call, and returns the whole result",
    category: "primitives",
    points: 2,
    about: "4 callTool",
    rule: legacy("server/tools#calling-tools", "tools/call has a name, and perhaps arguments."),
    hints: {
      nudge: "On the wire the key is `arguments`.",
      outline: 'return this.link.request("tools/call", { name, arguments: args }, options).',
    },
    async run(t) {
      const { client, transport, answered } = await readyClient(t);
      const [name, args, marker] = [t.random.name(), { text: t.random.text() }, t.random.name()];
      const result = { ...someToolResult(t), structuredContent: { n: t.random.int(1, 999) } };
      const request = await answered(client.callTool(name, args, { marker }), "tools/call", result);
      t.match(request, { params: { name, arguments: exactly(args) } }, "The request");
      t.assert(transport.markers.includes(marker), OPTIONS_LOST);
      const bare = await answered(client.callTool(name), "tools/call", someToolResult(t));
      t.match(bare, { params: { name, arguments: NO_ARGUMENTS } }, "The request");
    },
  },
  {
    id: "two-kinds-of-failure",
    title: "A denied call rejects with its code, and an isError result is returned",
    category: "error-codes",
    points: 2,
    about: "4 callTool",
    rule: legacy(
      "server/tools#error-handling",
      "Protocol errors and tool errors are two different things.",
    ),
    hints: {
      nudge: "One is for your program to handle. The other is for the model to read.",
      outline: "Catch nothing in `callTool`, and do not look at `isError`.",
    },
    async run(t) {
      const { client, wire, answered } = await readyClient(t);
      await answered(client.callTool(t.random.name()), "tools/call", {
        ...someToolResult(t),
        isError: true,
      });
      for (const code of [-32602, t.random.int(-32000, -1)]) {
        const call = client.callTool(t.random.name());
        wire.refuse(await wire.expect("tools/call"), code, t.random.text());
        t.match(await t.rejection(call, "A denied callTool"), { code }, "The exception");
      }
    },
  },
  {
    id: "read-resource",
    title: "readResource returns every item of the contents",
    category: "primitives",
    points: 2,
    about: "4 readResource",
    rule: legacy(
      "server/resources#reading-resources",
      "A read may give several items, as text or as blobs.",
    ),
    hints: {
      nudge: "Return the result, not the first thing in it.",
      outline: 'return this.link.request("resources/read", { uri }, options).',
    },
    async run(t) {
      const { client, transport, answered } = await readyClient(t);
      const [uri, marker] = [`notes://${t.random.name()}/a%20b`, t.random.name()];
      const contents = [
        { uri, text: t.random.text() },
        { uri, blob: btoa(t.random.text()) },
      ];
      const request = await answered(client.readResource(uri, { marker }), "resources/read", {
        contents,
      });
      t.match(request, { params: { uri } }, "The request");
      t.assert(transport.markers.includes(marker), OPTIONS_LOST);
    },
  },
  {
    id: "get-prompt",
    title: "getPrompt sends the name and the arguments",
    category: "primitives",
    points: 2,
    about: "4 getPrompt",
    rule: legacy(
      "server/prompts#getting-a-prompt",
      "prompts/get has a name, and perhaps arguments.",
    ),
    hints: {
      nudge: "It has the same shape as a tool call.",
      outline: 'return this.link.request("prompts/get", { name, arguments: args }, options).',
    },
    async run(t) {
      const { client, transport, answered } = await readyClient(t);
      const [name, args, marker] = [t.random.name(), { topic: t.random.text() }, t.random.name()];
      const messages = [{ role: "user", content: someTextBlock(t) }];
      const request = await answered(client.getPrompt(name, args, { marker }), "prompts/get", {
        messages,
      });
      t.match(request, { params: { name, arguments: exactly(args) } }, "The request");
      t.assert(transport.markers.includes(marker), OPTIONS_LOST);
    },
  },
  {
    id: "not-before-handshake",
    title: "Nothing is asked before the handshake",
    category: "lifecycle",
    points: 2,
    about: "4 require",
    rule: legacy("basic/lifecycle#initialization", "Initialization is the first interaction."),
    hints: {
      nudge: "`this.server` tells whether the handshake is done.",
      outline: "In `require`, throw while `this.server` is unset. Call it before every request.",
    },
    async run(t) {
      const ready = await readyClient(t);
      await ready.answered(ready.client.callTool(t.random.name()), "tools/call", someToolResult(t));
      const { client, wire } = await newClient(t);
      wire.on("tools/call", () => someToolResult(t));
      await t.rejection(client.callTool(t.random.name()), "callTool before initialize");
      wire.never({}, "Your client sent this before initialize() was called.");
    },
  },
  {
    id: "declared-only",
    title: "Only features that the server declared are used",
    category: "permission-gating",
    points: 2,
    about: "4 require",
    rule: brief("A call for a feature that the server did not declare throws, and sends nothing."),
    hints: {
      nudge: "A capability of `{}` is declared. Each method needs its own feature.",
      outline: "In `require`, throw unless `this.server.capabilities[feature]` is there.",
    },
    async run(t) {
      for (const missing of ["tools", "resources", "prompts"] as const) {
        const { client, wire } = await readyClient(t, { ...EVERYTHING, [missing]: undefined });
        t.note(`the server declares no ${missing}`);
        const uses = {
          tools: ["tools/call", client.callTool, someToolResult(t)],
          resources: ["resources/read", client.readResource, { contents: [] }],
          prompts: ["prompts/get", client.getPrompt, { messages: [] }],
        } as const;
        for (const [feature, [method, use, result]] of Object.entries(uses)) {
          wire.on(method, () => result);
          const call = use(`notes://${t.random.name()}`);
          if (feature === missing)
            await t.rejection(call, `${method} without the ${missing} capability`);
          else await call;
        }
        wire.never({ method: uses[missing][0] }, `The server did not declare ${missing}.`);
      }
    },
  },
];
