import {
  brief,
  type Check,
  checkGroup,
  exactly,
  httpClient,
  initializeParams,
  META,
  modern,
  modernMeta,
  show,
  VERSIONS,
} from "../../../grader/author.ts";
import { HTTP } from "./endpoint.ts";
import type * as Harness from "./harness.ts";
import { overHttp, withStatuses } from "./http.ts";
import { callAnyTool, changed, changesOn, newService, onPipe, subscribe } from "./service.ts";

const MATRIX = "basic/versioning#compatibility-matrix";
const request = (_meta?: object) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/list",
  params: { _meta },
});

/** Messages that are easy to take for the other era, each with its own. */
const MESSAGES: [what: string, message: object, era: string][] = [
  ["A request with only a progress token in _meta", request({ progressToken: 1 }), "legacy"],
  [
    "A request with only the version in _meta",
    request({ [META.protocolVersion]: VERSIONS.modern }),
    "modern",
  ],
  [
    "A request with only the capabilities in _meta",
    request({ [META.clientCapabilities]: {} }),
    "modern",
  ],
  [
    "A request with an unknown version in _meta",
    request({ ...modernMeta(), [META.protocolVersion]: "2099-01-01" }),
    "modern",
  ],
  ["A response", { jsonrpc: "2.0", id: 1, result: { _meta: modernMeta() } }, "legacy"],
  [
    "A notification",
    { jsonrpc: "2.0", method: "notifications/initialized", params: { _meta: modernMeta() } },
    "legacy",
  ],
  [
    "A server/discover with no params",
    { jsonrpc: "2.0", id: 1, method: "server/discover" },
    "legacy",
  ],
];

export const onePipe: Check[] = [
  {
    id: "both-eras-on-a-pipe",
    title: "One pipe serves both eras, request by request",
    category: "lifecycle",
    points: 3,
    about: "A5",
    rule: modern(
      MATRIX,
      "A request with modern _meta is served statelessly, and initialize opens a legacy session.",
    ),
    nudge: "Do not remember which era a client spoke last. Look at each message.",
    outline:
      "Return `(send) => ...`, which opens both connections once and returns a connection of its own. Its `handle` picks one with `claimsModern(message)`, and passes on the message and the extras. Its `close` closes both.",
    async run(t) {
      const { service, wire } = await onPipe(t, {}, "both");
      async function callIn(era: "legacy" | "modern", capabilities: object): Promise<void> {
        wire.meta = era === "modern" ? modernMeta(capabilities) : undefined;
        const client = { protocolVersion: VERSIONS[era], capabilities: exactly(capabilities) };
        const call = await service.serves(callAnyTool(t, wire));
        t.match(call, { client, marker: service.marker }, `The context of this ${era} request`);
      }
      await callIn("modern", {});
      await wire.error("initialize", initializeParams(), -32601);
      wire.meta = undefined;
      await wire.open("legacy", { roots: {} });
      await callIn("modern", { sampling: {} });
      await callIn("legacy", { roots: {} });

      t.note("a second client has connections of its own");
      const other = await service.connect("both");
      other.meta = undefined;
      await other.open("legacy", { sampling: {} });
      await other.close();
      await callIn("legacy", { roots: {} });

      const erasOf = await t.harness<typeof Harness>().pipeSwitch();
      for (const [what, message, era] of MESSAGES) {
        const got = await erasOf(JSON.stringify(message));
        t.match(got, [era], `${what} is ${era}. The list of connections that got it`);
      }
    },
  },
  {
    id: "both-eras-hear-news",
    title: "Each era is notified of changes in its own way, until the pipe closes",
    category: "list-changed",
    points: 2,
    about: "A5",
    rule: brief(
      "Messages that are not modern requests go to the legacy connection, and close closes both.",
    ),
    nudge: "`notifications/initialized` has no `_meta`. And who stops the session's watcher?",
    outline: "Route notifications like requests, and call `close` on both connections.",
    async run(t) {
      const { service, wire } = await onPipe(t, {}, "both");
      wire.meta = undefined;
      await wire.open("legacy");
      wire.meta = modernMeta();
      const { id } = await subscribe(wire, { promptsListChanged: true });
      await service.announce(changed("tools"));
      await wire.expect(changed("tools"));
      await service.announce(changed("prompts"));
      t.match(
        await changesOn(t, wire, id),
        [changed("prompts")],
        "The subscription's list of notifications",
      );

      await service.serves(callAnyTool(t, wire));
      const opened = await service.remote.opened();
      t.assert(opened === 1, `One client needs one modern connection, but has ${show(opened)}.`);
      await wire.close();
      await service.hasWatchers(0, "The pipe has closed");
      t.assert(
        await service.remote.closed(),
        "The pipe has closed, but not its modern connection.",
      );
    },
  },
];

export const oneUrl = checkGroup({ category: "transport", points: 3, about: "A8" }, [
  {
    id: "both-eras-at-a-url",
    title: "One URL serves sessions and stateless requests",
    rule: modern(MATRIX, "A server of both eras may serve them at the same endpoint."),
    nudge: "Legacy requests have a version header too. And a GET has no body to read.",
    outline: "Compare the header with MODERN_VERSIONS. Await `exchange.message()` only for a POST.",
    async run(t) {
      const service = await newService(t);
      const stateless = await overHttp(t, service, "both");
      const session = withStatuses(t, httpClient(t, stateless.url));
      const opened = await session.client.open();
      t.match(opened, { protocolVersion: VERSIONS.legacy }, "The result of initialize");

      const tool = { name: t.random.name() };
      for (const [era, http] of [
        ["modern", stateless],
        ["legacy", session],
      ] as const) {
        const call = await service.serves(() => http.result("tools/call", tool));
        t.match(
          call,
          { client: { protocolVersion: VERSIONS[era] } },
          `The ${era} request's context`,
        );
      }

      const { ok, status } = await session.client.send("DELETE");
      t.assert(
        ok,
        `The DELETE that ends the session should reach lab 13's endpoint, but got ${status}.`,
      );
    },
  },
  {
    id: "era-before-method",
    title: "A modern header or _meta picks the era, whatever the method",
    rule: modern(
      `${HTTP}#server-validation`,
      "A request with a modern header or modern _meta must follow all the rules of this revision.",
    ),
    nudge: "If both signs were needed, a client could avoid the header checks by leaving one out.",
    outline: "Modern if the header is modern or the body `claimsModern`. Never look at the method.",
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service, "both");
      const tool = { name: t.random.name() };
      await service.serves(() => http.result("tools/call", tool));
      await http.error(404, -32601, "initialize", initializeParams());
      await http.error(400, -32602, "initialize", { ...initializeParams(), _meta: undefined });
      for (const version of [undefined, VERSIONS.legacy]) {
        const headers = { "MCP-Protocol-Version": version };
        await service.neverGets(() => http.error(400, -32020, "tools/call", tool, headers));
      }

      const { url, close } = await t.harness<typeof Harness>().urlSwitch();
      t.cleanUp(close);
      const client = httpClient(t, url);
      async function goesTo(era: string, what: string, ...asking: Parameters<typeof client.send>) {
        const got = (await client.send(...asking)).header("era");
        const where = got ? `went to the ${got} one` : "reached neither";
        t.assert(got === era, `${what} belongs to the ${era} endpoint, but ${where}.`);
      }
      for (const [what, body, era] of MESSAGES) await goesTo(era, what, "POST", { body });
      const headers = { "MCP-Protocol-Version": VERSIONS.modern };
      for (const method of ["GET", "DELETE"]) {
        await goesTo("legacy", `A ${method} with no version header`, method);
        await goesTo("modern", `A ${method} with a modern version header`, method, { headers });
      }
      const body = request(modernMeta());
      const inSession = { ...headers, "Mcp-Session-Id": "left-over" };
      await goesTo("modern", "A modern request with a session id", "POST", {
        body,
        headers: inSession,
      });
      await goesTo("legacy", "A DELETE with only a modern body", "DELETE", { body });
      for (const version of ["2099-01-01", `${VERSIONS.modern}-draft`]) {
        const what = `A request with only the version header ${show(version)}`;
        const unknown = { "MCP-Protocol-Version": version };
        await goesTo("legacy", what, "POST", { body: request(), headers: unknown });
      }
    },
  },
]);
