import {
  AUTHORIZATION,
  bearer,
  CHALLENGE,
  checkGroup,
  inAnyOrder,
  initializeParams,
  legacy,
} from "../../../grader/author.ts";
import { TOKEN_HANDLING } from "./claims.ts";
import { arrange, request, startGuard } from "./tokens.ts";

export const guarding = checkGroup({ points: 3, about: "4 authenticate" }, [
  {
    id: "no-token",
    title: "Without a token, every request gets a 401 that names the metadata",
    category: "security",
    rule: legacy(
      `${AUTHORIZATION}#token-requirements`,
      "Every request carries its token, in the Authorization header and never in the URL.",
    ),
    nudge: "A session id is not a token, and a GET opens a stream of the user's notifications.",
    outline:
      "In admit, await authenticate, await authorize, call introduce, and return this.endpoint(exchange). In authenticate, match /^Bearer +(.+)$/i on the header. If that fails, throw this.challenge(401, { scope }), with the protection's scopes joined by spaces.",
    async run(t) {
      const { setup, token, basic, send } = arrange(t);
      setup.scopes = [basic, send];
      const good = token({ scope: `${basic} ${send}` });
      const { ask } = await startGuard(t, setup);
      const session = { "mcp-session-id": t.random.name() };
      const lowerCase = { ...session, authorization: `bearer ${good}` };
      (await ask("POST", lowerCase)).admitted('A good token after "bearer"');
      (await ask("GET", bearer(good))).admitted("A GET with a good token");
      (await ask("DELETE", bearer(good))).admitted("A DELETE with a good token");

      const opening = await ask("POST", {}, request(t, "initialize", initializeParams()));
      const challenge = await opening.refused(401, "initialize without a token");
      t.match(challenge, { scopes: inAnyOrder(setup.scopes), error: undefined }, CHALLENGE);
      t.about = "4 admit";
      for (const method of ["POST", "GET", "DELETE", "OPTIONS"]) {
        const reply = await ask(method, session);
        await reply.refused(401, `This ${method} with a session id and no token`);
      }
      await (await ask("POST", {}, "{")).refused(401, "A broken body without a token");
      t.about = undefined;
      const elsewhere = { cookie: `access_token=${good}`, "x-api-key": good };
      const inUrl = await ask("POST", elsewhere, undefined, `?access_token=${good}`);
      await inUrl.refused(401, "A token in the URL and in other headers");
      for (const start of ["Basic ", "NotBearer ", "Basic Bearer ", "Bearer", ""]) {
        const reply = await ask("GET", { authorization: start + good });
        const what = `The Authorization header "${start}<token>"`;
        await reply.refused(401, what);
      }
    },
  },
  {
    id: "bad-token",
    title: "A bad token gets 401 and invalid_token",
    category: "error-codes",
    points: 2,
    rule: legacy(TOKEN_HANDLING, "An invalid or expired token gets 401."),
    nudge: "401 tells a client to get a new token. 403 tells it that a new one will not help.",
    outline:
      'If verifyToken gives undefined, throw this.challenge(401, { error: "invalid_token", scope }).',
    async run(t) {
      const { setup, token, seconds, basic, send } = arrange(t);
      setup.scopes = [basic, send];
      const { ask, server } = await startGuard(t, setup);
      const session = { "mcp-session-id": t.random.name() };
      const good = token({ scope: `${basic} ${send}`, exp: seconds + 60 });
      (await ask("POST", { ...session, ...bearer(good) })).admitted("A good token");
      t.note("two minutes pass");
      await server.advance(120_000);
      for (const [what, bad] of [
        ["A token that has expired since the last request", good],
        ["A token that is no JWT", t.random.name()],
        ["A token for another server", token({ aud: setup.issuer })],
      ] as const) {
        const challenge = await (await ask("POST", { ...session, ...bearer(bad) })).refused(
          401,
          what,
        );
        const expected = { error: "invalid_token", scopes: inAnyOrder(setup.scopes) };
        t.match(challenge, expected, CHALLENGE);
      }
      await server.loseKeys();
      const { reply } = await ask("POST", bearer(token()));
      reply.expect(500, "A request while the issuer's keys cannot be fetched");
    },
  },
  {
    id: "too-little-scope",
    title: "Too little scope gets a 403 that names what is needed",
    category: "permission-gating",
    about: "4 authorize",
    rule: legacy(
      `${AUTHORIZATION}#runtime-insufficient-scope-errors`,
      "A good token with too little scope gets 403, with insufficient_scope and the scopes needed.",
    ),
    nudge: "The client writes the Mcp-Name header too, and only the body says what will run.",
    outline:
      "Await exchange.message() only for a POST. Unless every scope in scopesNeeded is in scopesHeld, throw this.challenge(403, ...) with the error insufficient_scope and all the needed scopes, joined by spaces.",
    async run(t) {
      const { setup, token, basic, write, send, tool } = arrange(t);
      const admin = t.random.name();
      setup.implies = { [admin]: [basic, write, send] };
      const { ask } = await startGuard(t, setup);
      const callWith = (scopes: string[], headers = {}) => {
        t.note(`the token's scopes: ${scopes.join(" ")}`);
        const credentials = bearer(token({ scope: scopes.join(" ") }));
        const call = request(t, "tools/call", { name: tool });
        return ask("POST", { ...credentials, ...headers }, call);
      };
      (await callWith([send, basic, write])).admitted("A call with every scope that it needs");
      (await callWith([admin])).admitted("A call with a scope that implies all that it needs");
      const lacking = await callWith([basic, write, `${send}s`]);
      const challenge = await lacking.refused(403, "A call that lacks one of its tool's scopes");
      const expected = { error: "insufficient_scope", scopes: inAnyOrder([basic, write, send]) };
      t.match(challenge, expected, CHALLENGE);
      const disguise = { "mcp-method": "tools/call", "mcp-name": t.random.name() };
      await (await callWith([basic], disguise)).refused(
        403,
        "A call whose header names another tool",
      );
      (await ask("POST", bearer(token()))).admitted(
        "After those, a call of a tool that needs no scope of its own",
      );
      const unscoped = bearer(token({ scope: undefined }));
      for (const [what, method, message] of [
        ["A GET", "GET"],
        ["A DELETE", "DELETE"],
        ["initialize", "POST", request(t, "initialize", initializeParams())],
        ["A notification", "POST", { jsonrpc: "2.0", method: "notifications/initialized" }],
        ["A response", "POST", { jsonrpc: "2.0", id: 1, result: {} }],
      ] as const) {
        const reply = await ask(
          method,
          method === "GET" ? bearer(token({ scope: write })) : unscoped,
          message,
        );
        const lacks = await reply.refused(
          403,
          `${what} that lacks the scope which everything needs`,
        );
        t.match(lacks, { error: "insufficient_scope", scopes: [basic] }, CHALLENGE);
      }
    },
  },
]);
