import {
  anyText,
  awkwardArguments,
  brief,
  type Check,
  checkGroup,
  eraCheck,
  inEachEra,
  inOneEra,
  legacy,
  META,
  nonStrings,
  type OpenedServer,
  openAfterDiscover,
  show,
  speaksEra,
  startServer,
  type Tester,
} from "../../../grader/author.ts";

const PLACES = { serving: "1 servePkb", factory: "1 createServer" };

const listedEcho = (_t: Tester, server: OpenedServer) => server.mustList("tools", "echo");

export async function expectEcho(t: Tester, server: OpenedServer, message: string): Promise<void> {
  const result = await server.mustSucceed("echo", { message });
  t.match(result, { content: [{ type: "text", text: message }] }, "The result of echo");
}

export const eras: Check[] = [
  eraCheck("legacy", 2, PLACES, listedEcho),
  eraCheck("modern", 2, PLACES, listedEcho),
  {
    id: "falls-back",
    title: "A client may ask server/discover and then choose initialize",
    category: "lifecycle",
    points: 1,
    about: PLACES.serving,
    rule: brief("`serveStdio` gets a function that makes a new server each time it is called."),
    nudge:
      "The SDK discards the server that answered server/discover. How does it get another one?",
    outline:
      "Pass the function itself, without calling it: `serveStdio(createServer)`. Keep `new McpServer` inside `createServer`.",
    async run(t) {
      if (t.command) t.skip("This is about `serveStdio`, which an outside server does not use.");
      const [old, current] = [await speaksEra(t, "legacy"), await speaksEra(t, "modern")];
      if (old !== current) t.skip("The server speaks only one era.");
      await listedEcho(t, await openAfterDiscover(t, await startServer(t)));
    },
  },
];

export const listing = checkGroup({ category: "primitives", points: 1, about: "1 createServer" }, [
  {
    id: "identity",
    title: "The server is named pkb, and declares its tools",
    category: "lifecycle",
    rule: legacy(
      "server/tools#capabilities",
      "A server with tools declares them. The brief names it pkb.",
    ),
    nudge: "Which name do you give to `new McpServer`?",
    outline:
      'Make it with `new McpServer({ name: "pkb", version: "1.0.0" })`, call ' +
      '`server.registerTool("echo", { description, inputSchema }, echo)`, and return it. ' +
      "Registering a tool declares the capability.",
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
    rule: brief("The tool has a description, in any words."),
    nudge: "A model never sees your code. How does it know what the tool is for?",
    outline: "Put `description` beside `inputSchema` in the second argument of `registerTool`.",
    run: (t) =>
      inEachEra(t, async (server) => {
        const echo = await listedEcho(t, server);
        const { description } = t.match(echo, { description: anyText }, "The listed echo");
        // Counted in bytes, since some scripts say much in a few characters.
        if (Buffer.byteLength(description.trim()) < 8 && t.warnings.length === 0) {
          t.warn(`The description ${show(description)} is too short to tell a model when to call.`);
        }
      }),
  },
  {
    id: "input-schema",
    title: "Its input schema requires the string message",
    points: 2,
    rule: brief("echo has one required argument, the string `message`."),
    nudge: "The schema is what tells a model which arguments to write.",
    outline: "Give `inputSchema` a `z.object` whose key `message` is a `z.string()`.",
    run: (t) =>
      inEachEra(t, async (server) => {
        const properties = { message: { type: "string" } };
        const inputSchema = { type: "object", properties, required: ["message"] };
        t.match(await listedEcho(t, server), { inputSchema }, "The listed echo");
      }),
  },
]);

export const calls = checkGroup({ category: "primitives", points: 1, about: "2" }, [
  {
    id: "echoes",
    title: "The message comes back as one text block",
    points: 3,
    rule: brief("echo returns the message as its only content block."),
    nudge: "A tool's result is not a string. It holds a list of typed blocks.",
    outline:
      'Return `{ content: [{ type: "text", text: message }] }`, and add no words of your own. ' +
      "To log, use `console.error`, because `console.log` writes to stdout.",
    run: (t) =>
      inEachEra(t, async (server) => {
        const [first, second] = [t.random.text(), t.random.text()];
        await expectEcho(t, server, first);
        await Promise.all([first, second].map((message) => expectEcho(t, server, message)));
      }),
  },
  {
    id: "unchanged",
    title: "Any text comes back unchanged",
    rule: brief("echo returns the message unchanged."),
    nudge: "Spaces, quotes, accents and the empty string are all part of a message.",
    outline: "Do not trim, quote or test the message. The SDK does the escaping, in UTF-8.",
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
    about: "1 createServer",
    rule: legacy("server/tools#security-considerations", "A server validates every tool input."),
    nudge: "The SDK refuses whatever does not fit your schema. What does yours let through?",
    outline: "Use a plain `z.string()`: not optional, with no default and no coercion.",
    run: (t) =>
      inEachEra(t, async (server) => {
        await expectEcho(t, server, t.random.text());
        for (const message of nonStrings(t, t.random.name())) {
          const wrong = `message is ${message === undefined ? "missing" : show(message)}`;
          await server.mustRefuse("echo", { message }, `${wrong}, yet the call succeeded.`);
        }
      }),
  },
]);

export const awkwardMessages: Check = {
  id: "awkward-messages",
  title: "Unusual and long messages come back unchanged too",
  category: "primitives",
  points: 1,
  about: "2",
  awkward: true,
  rule: brief("echo takes any string, and returns it unchanged."),
  nudge: "Does the schema or the handler limit, clean or normalize the message?",
  outline: "Use a plain `z.string()`, and return `message` itself.",
  run: (t) =>
    inOneEra(t, async (server) => {
      await expectEcho(t, server, t.random.text());
      // Some libraries of other languages limit the length of a line.
      const messages = awkwardArguments(t, t.command ? 20_000 : 200_000);
      await t.eachAwkward(messages, (message) => expectEcho(t, server, message));
    }),
};
