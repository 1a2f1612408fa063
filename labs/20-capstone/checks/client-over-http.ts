import {
  ALL_FEATURES,
  answerHttp,
  brief,
  type Check,
  discoverResult,
  type HttpRequest,
  legacy,
  someInitializeResult,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { returned } from "./peers.ts";

const renewedSession: Check = {
  id: "renewed-session",
  title: "A new session does not reuse the old one's list of tools",
  category: "list-changed",
  points: 2,
  about: "4",
  rule: legacy(
    "basic/transports#session-management",
    "After a 404, a client starts a new session. This lab's client also forgets its tools.",
  ),
  nudge:
    "The server has restarted, and sent no list_changed. Which option of the transport tells you of the new session?",
  outline: "Give the transport a `renewed` option that calls the client's `forgetTools`.",
  async run(t) {
    let session = t.random.name();
    function answer(request: HttpRequest) {
      const [id, method] = [request.message?.id, request.message?.method];
      if (request.method !== "POST") return request.respond(405);
      const isKnown = method === "initialize" || request.headers["mcp-session-id"] === session;
      if (!isKnown || id === undefined) return request.respond(isKnown ? 202 : 404);
      const results = new Map<unknown, object>([
        ["initialize", someInitializeResult(t, ALL_FEATURES)],
        ["tools/list", { tools: [{ name: session, inputSchema: { type: "object" } }] }],
        ["tools/call", { content: [] }],
      ]);
      const result = results.get(method) ?? {};
      request.json({ jsonrpc: "2.0", id, result }, { "Mcp-Session-Id": session });
    }
    // Ids count per session, and each wire carries several.
    const serve = () => answerHttp(t, answer, t.wire("client", { waive: ["id-reuse"] }));
    const { connectWithToken } = t.harness<typeof Harness>();
    const client = await connectWithToken(await serve());
    t.cleanUp(client.close);
    const listTools = () => returned(t, client.listTools(), "listTools");
    t.match(await listTools(), [{ name: session }], "The list");
    await t.transcript.routine(async () =>
      t.cleanUp((await connectWithToken(await serve())).close),
    );

    for (const when of ["In the new session", "After a second restart"]) {
      t.note("another client has connected too, and the server restarts with other tools");
      session = t.random.name();
      await returned(t, client.callTool("any"), "callTool");
      t.match(await listTools(), [{ name: session }], `${when}, the list`);
    }
  },
};

const cachedByToken: Check = {
  id: "cached-by-token",
  title: "A client reuses a private result for its token, and shares none with other clients",
  category: "security",
  points: 2,
  about: "4",
  rule: brief("The transport gets the `fetch` as it is, since the cache learns the token from it."),
  nudge: "A function that calls `fetch` does not have its `tokenFor`.",
  outline: "Pass `{ fetch, renewed }` to the transport, and no `shared` store to the client.",
  async run(t) {
    let reads = 0;
    function answer(request: HttpRequest) {
      const [id, uri] = [request.message?.id, request.message?.params?.uri];
      const result =
        uri === undefined
          ? discoverResult(ALL_FEATURES)
          : {
              resultType: "complete",
              ttlMs: 3_600_000,
              cacheScope: textOf(uri).split(":")[0],
              contents: [{ uri, text: `${++reads}` }],
            };
      request.json({ jsonrpc: "2.0", id, result });
    }
    for (const token of [t.random.name(), undefined]) {
      const whose = token ? "whose fetch has a tokenFor" : "that was given no fetch";
      t.note(`a client ${whose} connects to a new server`);
      const url = await answerHttp(t, answer, t.wire("client"));
      const client = await t.harness<typeof Harness>().connectWithToken(url, token);
      t.cleanUp(client.close);
      async function asksFor(uri: string): Promise<boolean> {
        const before = reads;
        await returned(t, client.readResource(uri), "readResource");
        return reads > before;
      }
      t.about = "3";
      t.assert(
        await asksFor("public://note"),
        "A client reused a result that another client got from another server.",
      );
      t.about = undefined;
      await asksFor("private://note");
      t.assert(
        !(await asksFor("private://note")),
        `A client ${whose} did not reuse a fresh private result.`,
      );
      if (!token) continue;
      await client.changeToken(t.random.name());
      t.assert(await asksFor("private://note"), "A private result was reused for another token.");
    }
  },
};

export const clientOverHttp = [renewedSession, cachedByToken];
