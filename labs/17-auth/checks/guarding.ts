import {
  type Check,
  fieldsOf,
  inAnyOrder,
  including,
  initializeParams,
  legacy,
  modern,
  show,
} from "../../../grader/author.ts";
import { TOKEN_HANDLING } from "./claims.ts";
import type * as Harness from "./harness.ts";
import { AUTHORIZATION, arrange, bearer, request, startGuard } from "./tokens.ts";

export const guarding: Check[] = [
  {
    id: "no-token",
    title: "Without a token, every request gets a 401 that shows the way",
    category: "security",
    points: 3,
    about: "4 admit",
    rule: legacy(
      `${AUTHORIZATION}#token-requirements`,
      "Every request carries its token, in the Authorization header and never in the URL.",
    ),
    hints: {
      nudge: "A session id is no token, and a GET opens a stream of the user's news.",
      outline:
        "Match /^Bearer +(.+)$/i on the header. If that fails, throw this.challenge(401, ...).",
    },
    async run(t) {
      const { setup, token, basic } = arrange(t);
      const { ask } = await startGuard(t, setup);
      const session = { "mcp-session-id": t.random.name() };
      const lowerCase = { ...session, authorization: `bearer ${token()}` };
      (await ask("POST", lowerCase)).admitted('A good token after "bearer"');
      (await ask("GET", bearer(token()))).admitted("A GET with a good token");
      (await ask("DELETE", bearer(token()))).admitted("A DELETE with a good token");

      const opening = await ask("POST", {}, request(t, "initialize", initializeParams()));
      const challenge = await opening.refused(401, "initialize without a token");
      t.match(challenge, { scope: basic, error: undefined }, "The challenge for no token");
      for (const method of ["POST", "GET", "DELETE"]) {
        const reply = await ask(method, session);
        await reply.refused(401, `A ${method} with a session id and no token`);
      }
      const inUrl = await ask("POST", {}, undefined, `?access_token=${token()}`);
      await inUrl.refused(401, "A token in the URL");
      for (const scheme of ["Basic", "NotBearer"]) {
        const reply = await ask("POST", { authorization: `${scheme} ${token()}` });
        await reply.refused(401, `A token under the scheme ${scheme}`);
      }
      const bare = await ask("POST", { authorization: token() });
      await bare.refused(401, "A token under no scheme");
    },
  },
  {
    id: "bad-token",
    title: "A bad token gets 401 and invalid_token",
    category: "error-codes",
    points: 2,
    about: "4 authenticate",
    rule: legacy(TOKEN_HANDLING, "An invalid or expired token gets 401."),
    hints: {
      nudge: "401 tells a client to get a new token. 403 tells it that a new one will not help.",
      outline:
        'If verifyToken gives undefined, throw this.challenge(401, { error: "invalid_token", scope }).',
    },
    async run(t) {
      const { setup, token, seconds, basic, send } = arrange(t);
      setup.scopes = [basic, send];
      const { ask } = await startGuard(t, setup);
      const good = token({ scope: `${basic} ${send}` });
      (await ask("POST", bearer(good))).admitted("A good token");
      for (const [what, bad] of [
        ["An expired token", token({ exp: seconds - 600 })],
        ["A token for another server", token({ aud: setup.issuer })],
      ] as const) {
        const challenge = await (await ask("POST", bearer(bad))).refused(401, what);
        const expected = { error: "invalid_token", scopes: inAnyOrder(setup.scopes) };
        t.match(challenge, expected, "The challenge");
      }
    },
  },
  {
    id: "too-little-scope",
    title: "Too little scope gets a 403 that names what is needed",
    category: "permission-gating",
    points: 3,
    about: "4 authorize",
    rule: legacy(
      `${AUTHORIZATION}#runtime-insufficient-scope-errors`,
      "A good token with too little scope gets 403, with insufficient_scope and the scopes needed.",
    ),
    hints: {
      nudge: "The client writes the Mcp-Name header too, and only the body says what will run.",
      outline: "Compare scopesNeeded for the message with scopesHeld, using every and not some.",
    },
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
      t.match(challenge, expected, "The challenge");
      const disguise = { "mcp-method": "tools/call", "mcp-name": t.random.name() };
      await (await callWith([basic], disguise)).refused(
        403,
        "A call whose header names another tool",
      );
      const listening = await ask("GET", bearer(token({ scope: write })));
      await listening.refused(403, "A GET that lacks the scope which everything needs");
    },
  },
  {
    id: "no-passthrough",
    title: "The endpoint learns who is asking, and never sees the token",
    category: "security",
    points: 3,
    about: "4 introduce",
    rule: legacy(
      `${AUTHORIZATION}#access-token-privilege-restriction`,
      "A server does not pass its client's token on. In this lab, the guard keeps it back.",
    ),
    hints: {
      nudge: "A handler that relays its request's headers to an API would relay this one too.",
      outline: "Set exchange.extras and exchange.user, and delete request.headers.authorization.",
    },
    async run(t) {
      const { setup, token, basic } = arrange(t);
      const { ask } = await startGuard(t, setup);
      for (const sub of [t.random.name(), t.random.name()]) {
        const secret = token({ sub });
        const handed = (await ask("POST", bearer(secret))).admitted("A good token");
        const caller = { subject: sub, scopes: including(basic) };
        t.match(handed, { user: sub, extras: { caller } }, "The exchange that the endpoint got");
        const signature = secret.slice(secret.lastIndexOf(".") + 1);
        for (const [part, value] of Object.entries(fieldsOf(handed))) {
          const leaks = show(value, Infinity).includes(signature);
          t.assert(!leaks, `The token reached the endpoint, in the ${part}.`);
        }
      }
    },
  },
  {
    id: "private-cache",
    title: "A private result is reused for its own token only",
    category: "security",
    points: 3,
    about: "5",
    rule: modern(
      "server/utilities/caching#cache-scope-field",
      "A private result is not shared between authorization contexts.",
    ),
    hints: {
      nudge: "What should happen when a result does not say, or when nobody knows who asked?",
      outline: 'PUBLIC if cacheScope is "public", and otherwise caller?.fingerprint.',
    },
    async run(t) {
      const caller = (subject: string) => ({ subject, scopes: [], fingerprint: t.random.name() });
      const owner = caller(t.random.name());
      const others = {
        "another user": caller(t.random.name()),
        "the same user with another token": caller(owner.subject),
        "an unknown caller": undefined,
        "a second unknown caller": undefined,
      };
      for (const cacheScope of ["public", "private", undefined]) {
        const uri = `notes://${t.random.name()}`;
        let made = { contents: [{ uri, text: "" }], ttlMs: 60_000, cacheScope };
        const read = await t.harness<typeof Harness>().cache(() => {
          made = { ...made, contents: [{ uri, text: t.random.text() }] };
          return made;
        });
        const kind = `A result with ${cacheScope ? `the cacheScope ${cacheScope}` : "no cacheScope"}`;
        const isReused = async (by?: typeof owner) => {
          const before = made;
          await read(uri, by);
          return made === before;
        };
        t.match(await read(uri, owner), made, "The first read");
        t.assert(
          await isReused(owner),
          `${kind} was not reused for the token that it was made for.`,
        );
        for (const [who, other] of Object.entries(others)) {
          const reused = await isReused(other);
          t.assert(
            reused === (cacheScope === "public"),
            `${kind} was ${reused ? "" : "not "}reused for ${who}.`,
          );
        }
      }
    },
  },
];
