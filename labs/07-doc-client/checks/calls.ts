import {
  brief,
  type Check,
  checkGroup,
  exactly,
  inBothEras,
  type JsonObject,
  modern,
  Refusal,
  someTextBlock,
  someTool,
  someToolResult,
  textOf,
} from "../../../grader/author.ts";
import { connected, several } from "./connected.ts";

export const tools = checkGroup({ category: "primitives", points: 2, about: "2 callTool" }, [
  {
    id: "lists-tools",
    title: "listTools returns every tool, from every page",
    about: "2 listTools",
    rule: brief("Lists are complete, however the server divides them into pages."),
    nudge: "The SDK gives you a result object. The caller wants the array in it.",
    outline:
      'Return `[]` unless `this.offers("tools")`. Otherwise return `(await ' +
      "this.sdk.listTools()).tools`. When it is called without a cursor, the SDK fetches all " +
      "pages.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const tools = several(t, () => someTool(t));
        const { client } = await connected(t, { speaks, tools, pageSize: t.random.int(1, 3) });
        const listed = await client.listTools();
        t.match(listed?.length, tools.length, "The number of tools from listTools");
        t.match(listed, tools, "What listTools returned");
      }),
  },
  {
    id: "calls-tool",
    title: "callTool sends the arguments and returns the whole result",
    rule: modern("server/tools#calling-tools", "A call has the tool's `name` and its `arguments`."),
    nudge: "The key on the wire is `arguments`, and a result is more than its first block.",
    outline: "Return this.sdk.callTool({ name, arguments: args }).",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const tool = someTool(t);
        const args = { [t.random.name()]: t.random.text(), count: 0 };
        const content = [
          ...several(t, () => someTextBlock(t)),
          { type: "image", mimeType: "image/png", data: btoa(t.random.name()) },
        ];
        const result = { content, structuredContent: { total: t.random.int(1, 999) } };
        const on = { "tools/call": () => result };
        const { server, client } = await connected(t, { speaks, tools: [tool], on });
        const got = await client.callTool(tool.name, args);
        const sent = [{ name: tool.name, arguments: exactly(args) }];
        t.match(server.asked("tools/call"), sent, "What your client sent");
        t.match(got, result, "What callTool returned");
      }),
  },
  {
    id: "tool-errors",
    title: "A tool error is returned, and a JSON-RPC error is thrown",
    category: "error-codes",
    rule: modern(
      "server/tools#error-handling",
      "A tool that fails gives a result with isError. A bad request gets a JSON-RPC error.",
    ),
    nudge:
      "A tool error is meant for the model, and a JSON-RPC error for the program. Does your code turn one into the other?",
    outline:
      "Do not look at `isError`, and catch nothing. The SDK returns tool errors and throws JSON-RPC errors.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const tool = someTool(t);
        const failed = { ...someToolResult(t), isError: true };
        const call = ({ name }: JsonObject) =>
          name === tool.name ? failed : new Refusal(-32602, `Unknown tool: ${textOf(name)}`);
        const on = { "tools/call": call };
        const { server, client } = await connected(t, { speaks, tools: [tool], on });
        t.match(await client.callTool(tool.name), failed, "What callTool returned");
        const error = await t.rejection(client.callTool(t.random.name()), "A call that got -32602");
        t.match(error.code, -32602, "The `code` of the exception");
        t.match(server.asked("tools/call").length, 2, "The number of requests, for two calls,");
      }),
  },
]);

export const prompts: Check[] = [
  {
    id: "prompts",
    title: "Prompts are listed, and filled in with all their messages",
    category: "primitives",
    points: 2,
    about: "3 getPrompt",
    rule: modern("server/prompts#getting-a-prompt", "A prompt is a list of messages, with roles."),
    nudge: "Both SDK calls give an object with the array inside.",
    outline: "Return .prompts of listPrompts(), and .messages of getPrompt({ name, arguments }).",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const [name, argument] = [t.random.name(), t.random.name()];
        const prompts = several(t, () => ({ name: t.random.name() }));
        const all = [...prompts, { name, arguments: [{ name: argument, required: true }] }];
        const messages = ["user", "assistant", "user"].map((role) => ({
          role,
          content: someTextBlock(t),
        }));
        const on = { "prompts/get": () => ({ messages }) };
        const { server, client } = await connected(t, { speaks, prompts: all, pageSize: 3, on });
        t.about = "3 listPrompts";
        t.match(await client.listPrompts(), all, "What listPrompts returned");

        t.about = "3 getPrompt";
        const args = { [argument]: t.random.text() };
        const got = await client.getPrompt(name, args);
        const sent = [{ name, arguments: exactly(args) }];
        t.match(server.asked("prompts/get"), sent, "What your client sent");
        t.match(got, messages, "What getPrompt returned");
      }),
  },
];
