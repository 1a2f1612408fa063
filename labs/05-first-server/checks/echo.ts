import {
  anyText,
  brief,
  type Check,
  eraCheck,
  including,
  inEachEra,
  type Json,
  legacy,
  META,
  type OpenedServer,
  type Tester,
} from "../../../grader/author.ts";

async function listedEcho(t: Tester, server: OpenedServer): Promise<Json> {
  const tools = await server.firstPage("tools");
  const names = tools.map(({ name }) => name);
  t.match(names, including("echo"), "The list of tool names");
  return tools.find(({ name }) => name === "echo");
}

export async function expectEcho(t: Tester, server: OpenedServer, message: string): Promise<void> {
  const result = await server.mustSucceed("echo", { message });
  t.match(result, { content: [{ type: "text", text: message }] }, "The result of echo");
}

export const eras: Check[] = [eraCheck("legacy", 2, listedEcho), eraCheck("modern", 2, listedEcho)];

export const listing: Check[] = [
  {
    id: "identity",
    title: "The server is named pkb, and declares its tools",
    category: "lifecycle",
    points: 1,
    about: "1 createServer",
    rule: legacy(
      "server/tools#capabilities",
      "A server with tools declares them. The brief names it pkb.",
    ),
    hints: {
      nudge: "The name is the first thing that a server says about itself.",
      outline:
        'Make it with `new McpServer({ name: "pkb", version: "1.0.0" })`. Registering a tool declares the capability.',
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        server.mustDeclare("tools");
        const { era, info } = server;
        if (era === "modern" && !info) t.warn(`A result should have ${META.serverInfo} in _meta.`);
        else t.match(info?.name, "pkb", "The server's name");
      }),
  },
  {
    id: "description",
    title: "echo has a description",
    category: "primitives",
    points: 1,
    about: "1 createServer",
    rule: brief("The tool has a description, in any words."),
    hints: {
      nudge: "A model never sees your code. How does it know what the tool is for?",
      outline: "Put `description` beside `inputSchema` in the second argument of `registerTool`.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        t.match(await listedEcho(t, server), { description: anyText }, "The listed echo");
      }),
  },
  {
    id: "input-schema",
    title: "Its input schema requires the string message",
    category: "primitives",
    points: 2,
    about: "1 createServer",
    rule: brief("echo has one required argument, the string `message`."),
    hints: {
      nudge: "The schema is what tells a model which arguments to write.",
      outline: "Give `inputSchema` a `z.object` whose key `message` is a `z.string()`.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        const properties = { message: { type: "string" } };
        const inputSchema = { type: "object", properties, required: ["message"] };
        t.match(await listedEcho(t, server), { inputSchema }, "The listed echo");
      }),
  },
];

export const calls: Check[] = [
  {
    id: "echoes",
    title: "The message comes back as one text block",
    category: "primitives",
    points: 3,
    about: "2",
    rule: brief("echo returns the message as its only content block."),
    hints: {
      nudge: "A tool's result is not a string. It holds a list of typed blocks.",
      outline:
        'Return `{ content: [{ type: "text", text: message }] }`, and add no words of your own.',
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        await expectEcho(t, server, t.random.text());
        await expectEcho(t, server, t.random.text());
      }),
  },
  {
    id: "unchanged",
    title: "Any text comes back unchanged",
    category: "primitives",
    points: 1,
    about: "2",
    rule: brief("echo returns the message unchanged."),
    hints: {
      nudge: "Spaces, quotes, accents and the empty string are all part of a message.",
      outline: "Do not trim, quote or test the message. The SDK does the escaping, in UTF-8.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        await expectEcho(t, server, `  "${t.random.text()}" \\\n\tZoë 日本語 🙂 `);
        await expectEcho(t, server, "");
      }),
  },
  {
    id: "bad-arguments",
    title: "A missing or non-string message is refused",
    category: "error-codes",
    points: 1,
    about: "1 createServer",
    rule: legacy("server/tools#security-considerations", "A server validates every tool input."),
    hints: {
      nudge: "The SDK refuses whatever does not fit your schema. What does yours let through?",
      outline: "Use a plain `z.string()`: not optional, with no default and no coercion.",
    },
    run: (t) =>
      inEachEra(t, async (server) => {
        await expectEcho(t, server, t.random.text());
        for (const args of [{}, { message: [t.random.int(1, 99)] }]) {
          await server.mustRefuse(
            "echo",
            args,
            "These arguments do not fit, yet the call succeeded.",
          );
        }
      }),
  },
];
