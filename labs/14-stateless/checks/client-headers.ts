import {
  base64Header,
  brief,
  checkGroup,
  modern,
  oneOf,
  show,
  someIdentity,
  type Tester,
  textOf,
  VERSIONS,
} from "../../../grader/author.ts";
import {
  answers,
  discovered,
  greetsAfter,
  learns,
  newHost,
  PROBE_MS,
  shakesHands,
} from "./clients.ts";
import { HTTP } from "./endpoint.ts";
import type * as Harness from "./harness.ts";
import { markedTool } from "./header-checks.ts";
import { playServer } from "./http.ts";

async function clientOverHttp(t: Tester) {
  const server = await playServer(t);
  const host = await newHost(t);
  const client = await host.remote.overHttp(server.url, someIdentity(t));
  t.cleanUp(client.close);
  return { ...server, host, client };
}

async function modernHttpClient(t: Tester, tools: object[] = []) {
  const started = await clientOverHttp(t);
  const { wire, client, postOf } = started;
  wire.on("server/discover", () => discovered());
  wire.on("tools/list", () => ({ resultType: "complete", tools, ttlMs: 0, cacheScope: "private" }));
  await t.transcript.routine(() => t.until(client.initialize(), "initialize to return"));

  /** Has the client make a request, and checks the headers that it comes with. */
  async function sends(
    method: string,
    params: Record<string, unknown>,
    headers: object,
  ): Promise<void> {
    const request = await answers(t, wire, method, client.request(method, params));
    t.match(postOf(request)?.headers, headers, `The set of headers of this ${method}`);
  }
  return { ...started, sends };
}

/** Wrapping a value that needs no wrapping costs only `client-encodes`. */
const spelling = (value: string) => oneOf(value, base64Header(value));

export const clientHeaders = checkGroup({ points: 2 }, [
  {
    id: "client-sends-headers",
    title: "The client repeats the version, the method and the name in headers",
    category: "transport",
    points: 3,
    about: "B6 headers",
    rule: modern(
      `${HTTP}#standard-request-headers`,
      "Every POST has MCP-Protocol-Version and Mcp-Method, and some have Mcp-Name.",
    ),
    nudge: "`mirrored` knows which headers a request needs. The server side uses it too.",
    outline:
      "Loop over `mirrored(request, (name) => this.tools.get(name))`. For each value that is not `undefined`, set the header to `toHeader(value)`.",
    async run(t) {
      const { sends, wire, postOf } = await modernHttpClient(t);
      const always = (method: string) => ({
        "mcp-protocol-version": VERSIONS.modern,
        "mcp-method": method,
      });
      const first = postOf(wire.heard[0]);
      t.match(first?.headers, always("server/discover"), "The set of headers of server/discover");
      const [name, uri] = [t.random.name(), `notes://${t.random.name()}?a=b%20c`];
      const named = (method: string, it: string) => ({
        ...always(method),
        "mcp-name": spelling(it),
      });
      await sends("tools/call", { name }, named("tools/call", name));
      await sends("resources/read", { uri }, named("resources/read", uri));
      await sends("prompts/list", {}, { ...always("prompts/list"), "mcp-name": undefined });
    },
  },
  {
    id: "client-encodes",
    title: "A name that a header cannot hold travels as Base64",
    category: "security",
    about: "B6 toHeader",
    rule: modern(
      `${HTTP}#value-encoding`,
      "A value is sent as Base64 if it has non-ASCII or control characters, has outer spaces, or looks encoded.",
    ),
    nudge: "A line break in a header would start another header.",
    outline:
      "Plain means PRINTABLE_ASCII, equal to its own `trim()`, and not WRAPPED. Wrap the rest.",
    async run(t) {
      const { sends } = await modernHttpClient(t);
      const word = t.random.name();
      const name = `${word} 世界`;
      await sends("prompts/get", { name }, { "mcp-name": base64Header(name) });

      const plain = [word, "a b  c", "~!%41=?", "=?base64?a", "=?BASE64?a?=", "", 0, -7, false];
      const unprintable = ["é", "😀", "???>>>é", "a\tb", "a\x7f", "a\n", "a\r\nX-Role: admin"];
      const unfit = [
        ...unprintable,
        `${word} `,
        ` ${word}`,
        " ",
        base64Header(word),
        "=?base64??=",
      ];
      const values = [...plain, ...unfit];
      const spelt = await t.harness<typeof Harness>().spellings(values);
      for (const [at, value] of values.entries()) {
        const expected = at < plain.length ? String(value) : base64Header(String(value));
        t.match(spelt?.[at], expected, `What toHeader(${show(value)}) gave`);
      }
    },
  },
  {
    id: "fallback-over-http",
    title: "Over HTTP, a bare 400 means a legacy server, and a 401 does not",
    category: "lifecycle",
    about: "B2",
    rule: modern(
      `${HTTP}#backward-compatibility`,
      "A refusal with no modern error in its body leads to initialize.",
    ),
    nudge: "Here the refusal is an HttpFailure, not an RpcError.",
    outline: "In `meansLegacy`, an HttpFailure counts unless its `status` is 401 or 403.",
    async run(t) {
      const old = await clientOverHttp(t);
      const found = old.client.initialize();
      old.postOf(await old.wire.expect("server/discover"))?.respond(400, "No.");
      await shakesHands(t, old.wire, old.client, found);

      await greetsAfter(t, "HttpFailure", [402, 404, 405, 407, 429, 500, 503], "send initialize");
      await greetsAfter(t, "HttpFailure", [401, 403], "throw that failure");
    },
  },
  {
    id: "no-fallback-on-slow-http",
    title: "Over HTTP, a probe that takes long is no reason to fall back",
    category: "lifecycle",
    points: 1,
    about: "B1 probe",
    rule: brief("Silence shows a legacy server only on a pipe. Over HTTP, a refusal does."),
    nudge: "Lab 17 holds the first request back for as long as the user takes to sign in.",
    outline: "In `probe`, use `within` only if `this.silenceIsLegacy`.",
    async run(t) {
      const { host, client, wire } = await clientOverHttp(t);
      wire.on("initialize", (request) =>
        t.fail("Over HTTP, a delay says nothing about the server's era.", request),
      );
      const found = client.initialize();
      const probe = await wire.expect("server/discover");
      await host.wait(3 * PROBE_MS);
      wire.reply(probe, discovered());
      await learns(t, found, { protocolVersion: VERSIONS.modern });
    },
  },
  {
    id: "client-mirrors-params",
    title: "The client copies marked arguments into Mcp-Param headers",
    category: "transport",
    about: "B6 headers",
    rule: modern(
      `${HTTP}#client-behavior`,
      "Each marked argument that has a value is sent as an Mcp-Param header too.",
    ),
    nudge: "The marks are in the tool's schema, which passed through here in `tools/list`.",
    outline:
      "`learnTools` keeps each tool in `this.tools`, where `headers` looks it up. Skip only `undefined`.",
    async run(t) {
      const tool = markedTool(t);
      const { sends, client, wire } = await modernHttpClient(t, [tool]);
      await t.until(client.listTools(), "listTools to return");
      const region = t.random.name();
      await sends(
        "tools/call",
        { name: tool.name, arguments: { region, shard: 0, flags: { dry: false }, query: "all" } },
        {
          "mcp-param-region": spelling(region),
          "mcp-param-shard": spelling("0"),
          "mcp-param-dry-run": spelling("false"),
          "mcp-param-query": undefined,
        },
      );
      const none = { "mcp-param-region": undefined, "mcp-param-shard": undefined };
      await sends("tools/call", { name: tool.name, arguments: { region: null } }, none);
      const inRegion = (region: string) => ({ name: tool.name, arguments: { region } });
      await sends("tools/call", inRegion(""), { "mcp-param-region": spelling("") });
      await sends("tools/call", inRegion("Zürich"), { "mcp-param-region": base64Header("Zürich") });

      t.about = "B7";
      t.note("the tool's mark changes, and the list gets a second page");
      const properties = { region: { type: "string", "x-mcp-header": "Zone" } };
      const renamed = { name: tool.name, inputSchema: { type: "object", properties } };
      const namesake = { ...tool, name: tool.name.toUpperCase() };
      wire.on("tools/list", ({ params }) =>
        params?.cursor ? { tools: [namesake] } : { tools: [renamed], nextCursor: "2" },
      );
      await t.until(client.listTools(), "listTools to return");
      await sends("tools/call", inRegion(region), { ...none, "mcp-param-zone": spelling(region) });
    },
  },
  {
    id: "client-drops-bad-marks",
    title: "A tool with an illegal mark is left out, and the others stay",
    category: "security",
    about: "B7",
    rule: modern(
      `${HTTP}#schema-extension`,
      "An HTTP client leaves a tool with an invalid x-mcp-header out of the list.",
    ),
    nudge: "The server chooses these header names, and your client would send them.",
    outline: "Filter by `readMarks(tool.inputSchema).problem`. Warn, and do not throw.",
    async run(t) {
      const withField = (field: object) => ({
        name: t.random.name(),
        inputSchema: { type: "object", properties: { field } },
      });
      const [marked, unmarked] = [markedTool(t), withField({ type: "string" })];
      const { client } = await modernHttpClient(t, [
        withField({ type: "string", "x-mcp-header": "" }),
        withField({ type: "string", "x-mcp-header": "Two Words" }),
        marked,
        withField({ type: "object", "x-mcp-header": "Whole" }),
        unmarked,
        withField({ type: "number", "x-mcp-header": "Last" }),
      ]);
      let warnings = "";
      for (const _twice of [1, 2]) {
        const release = await t.harness<typeof Harness>().captureStderr();
        t.cleanUp(release);
        const tools = await t.until(client.listTools(), "listTools to return");
        t.match(tools, [marked, unmarked], "The list of tools");
        await t.settle();
        warnings += textOf(await release());
      }
      t.assert(warnings, "Four tools were left out, with no warning on stderr.");
    },
  },
]);
