import { AUTHORIZATION, brief, checkGroup, handled, legacy } from "../../../grader/author.ts";
import { ProtectedServer } from "./protected-server.ts";

export const bearing = checkGroup({ category: "security", about: "6 authorizedFetch" }, [
  {
    id: "bearer",
    title: "The token goes on every request, and one sign-in is enough",
    points: 3,
    rule: legacy(
      `${AUTHORIZATION}#token-requirements`,
      "Every request to the server has the header Authorization: Bearer, and the token.",
    ),
    nudge:
      "The caller's init has headers and a body of its own. And two calls may be refused at once.",
    outline:
      "In each try, read keyring.token(url), make new Headers(init?.headers), and set Authorization if there is a token. Send { ...init, headers }, and give renew the token that you sent.",
    async run(t) {
      const server = new ProtectedServer(t);
      await Promise.all([
        server.expectServed("The first request"),
        server.expectServed("A request beside it"),
      ]);
      const before = server.requests.length;
      const init = {
        method: "POST",
        headers: { "mcp-session-id": t.random.name() },
        body: t.random.text(),
      };

      await server.expectServed("A later request", init);
      t.match(
        server.requests.slice(before),
        [init],
        "The list of what was sent for the later request",
      );
      for (const [what, change] of [
        ["a Headers object", { asHeadersObject: true }],
        ["its headers as a list of pairs", { headers: Object.entries(init.headers) }],
        [
          "an Authorization header of its own",
          { headers: { ...init.headers, AUTHORIZATION: "Bearer old" } },
        ],
        ['redirect: "manual"', { redirect: "manual" }],
      ] as const) {
        await server.expectServed(`A request with ${what}`, { ...init, ...change });
        t.match(server.requests.at(-1), init, `What was sent for the request with ${what}`);
      }
      const redirect = server.requests.at(-1)?.headers["x-redirect"];
      t.match(redirect, "manual", "In the init that `plain` got, `redirect`");
      t.match(await server.call(), { status: 200 }, "The reply to a request with no init");

      for (const url of [`https://${t.random.plainName()}.test/team/mcp`, `${server.url}2`]) {
        await server.call(undefined, url);
        server.requests
          .at(-1)
          ?.expectHeader("Authorization", undefined, `a request to another server, ${url},`);
      }
      t.match(server.issuer.authorizations.length, 1, "The number of sign-ins");

      server.demand = () => [200, server.challenge];
      await server.expectServed("A request whose 200 has a WWW-Authenticate header");
      t.match(
        server.issuer.authorizations.length,
        1,
        "After a 200 with a challenge, the number of sign-ins",
      );

      server.demand = () => undefined;
      server.issuer.tokens.clear();
      await server.expectServed("A request whose token has expired", init);
      t.match(server.requests.at(-1), init, "What was sent again with the new token");
    },
  },
  {
    id: "late-refusal",
    title: "A late refusal of the old token costs no sign-in",
    points: 1,
    rule: brief(
      "`renew` gets the token that was refused, and each try has the caller's whole init.",
    ),
    nudge: "While one request is out, another may get a new token. Which one was refused?",
    outline: "Keep the token that you send in a variable for renew. Send { ...init, headers }.",
    async run(t) {
      const server = new ProtectedServer(t);
      const first = server.holdNext();
      handled(server.call({ method: "GET" }));
      const slow = await first;
      await server.expectServed("A request that overtakes another");
      t.note("only now does the first request get its 401");
      const second = server.holdNext();
      slow.release();
      const { request } = await second;
      t.match(server.issuer.authorizations.length, 1, "The number of sign-ins");
      await server.giveUp();
      t.assert(
        await request.isAborted(),
        "The caller's signal fired, but the repeated request was not aborted.",
      );
    },
  },
]);
