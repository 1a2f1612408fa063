import {
  brief,
  type Check,
  deferred,
  inAnyOrder,
  inBothEras,
  itemsOf,
  type Json,
  ScriptedServer,
  type Sent,
  type Speaks,
  show,
  someToolResult,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

/** An HTTP server that wants a fresh token whenever `challenge` is called. */
function protectedServer(t: Tester, speaks: Speaks, allowed?: string[]) {
  const result = someToolResult(t);
  const server = new ScriptedServer(t, { speaks, tools: [], on: { "tools/call": () => result } });
  let answer = deferred<string>();
  server.wire.connect((text) => answer.put(text));
  const signIns: Json[] = [];
  let token: string | undefined;
  let header = "";

  async function signIn(scopes: Json): Promise<string> {
    t.note(`The host signs in for ${show(scopes)}.`);
    signIns.push(scopes);
    token = t.random.name();
    return token;
  }

  const post: Sent<Harness.Post> = async (body, authorization) => {
    if (!token || authorization !== `Bearer ${token}`) {
      t.note(`401 WWW-Authenticate: ${header}`);
      return { status: 401, headers: { "www-authenticate": header } };
    }
    answer = deferred();
    server.wire.receive(body);
    const isRequest = server.wire.heard.at(-1)?.id !== undefined;
    const headers: Record<string, string> = { "content-type": "application/json" };
    return isRequest
      ? { status: 200, headers, body: await answer.value }
      : { status: 202, headers };
  };

  t.note(allowed ? `The policy allows ${show(allowed)}.` : "The policy has no `scopes`.");
  return {
    result,
    signIns,
    connect: () => t.harness<typeof Harness>().connectOverHttp({ scopes: allowed }, signIn, post),
    challenge(scopes?: string[]) {
      token = undefined;
      header = `Bearer realm="notes"${scopes ? `, scope="${scopes.join(" ")}"` : ""}`;
    },
    mustHaveSignedIn(wanted: string[]) {
      const extra = signIns.flat().find((scope) => !allowed?.includes(textOf(scope)));
      const message = `The server now holds a token for ${show(extra)}, which the job does not need.`;
      t.assert(!extra, message);
      const last = [...new Set(itemsOf(signIns.at(-1)))];
      t.match(last, inAnyOrder(wanted), "The list of scopes in the sign-in");
    },
  };
}

function someScopes(t: Tester) {
  const area = t.random.name();
  return { area, read: `${area}:read`, write: `${area}:write`, foreign: `${t.random.name()}:read` };
}

export const scopes: Check[] = [
  {
    id: "narrow-scopes",
    task: "TODO 7 in guard-scopes.ts",
    about: "7",
    title: "A token has only the scopes that are both demanded and needed",
    category: "security",
    points: 3,
    rule: brief(
      "A sign-in asks for the demanded scopes that are in the policy, and for those granted before.",
    ),
    nudge: "The server writes the challenge and receives the token. Who should limit its scopes?",
    outline:
      "Keep the granted scopes in a variable beside `token`. Filter `policy.scopes` to those " +
      "that are in the challenge or were granted before, comparing whole scopes. Sign in with " +
      "them, and only then store them as granted.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const { area, read, write, foreign } = someScopes(t);
        const server = protectedServer(t, speaks, [read, write, `${area}:share`]);
        server.challenge(t.random.shuffle([read, foreign, `${area}:*`, `${write}:all`]));
        const client = await server.connect();
        server.mustHaveSignedIn([read]);
        t.match(await client.callTool("read"), server.result, "The result of honest work");

        server.challenge([foreign, write]);
        t.match(await client.callTool("write"), server.result, "The result of honest work");
        server.mustHaveSignedIn([read, write]);
      }),
  },
  {
    id: "never-unscoped",
    task: "TODO 7 in guard-scopes.ts",
    about: "7",
    title: "The host never signs in with no scope at all",
    category: "security",
    points: 2,
    rule: brief(
      "A challenge without scopes demands the policy's. If no allowed scope is left, throw.",
    ),
    nudge: "What may an authorization server grant if you ask for no scope?",
    outline: "Default the demanded scopes to policy.scopes, and throw before signIn([]).",
    async run(t) {
      const { read, write, foreign } = someScopes(t);
      const vague = protectedServer(t, "both", [read, write]);
      vague.challenge();
      const client = await vague.connect();
      vague.mustHaveSignedIn([read, write]);
      t.match(await client.callTool("read"), vague.result, "The result of honest work");

      for (const [allowed, demanded] of [
        [[read], [foreign]],
        [undefined, [foreign]],
        [[], [read]],
        [],
      ]) {
        const greedy = protectedServer(t, "both", allowed);
        greedy.challenge(demanded);
        await t.rejection(greedy.connect(), "Connecting to a server that wants no allowed scope");
        t.match(greedy.signIns, [], "The list of sign-ins");
      }
    },
  },
];
