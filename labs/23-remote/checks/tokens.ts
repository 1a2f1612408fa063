import {
  AUTHORIZATION,
  bearer,
  brief,
  checkGroup,
  including,
  initializeParams,
  keysOn,
  modern,
  newKeys,
  type Tester,
} from "../../../grader/author.ts";
import { type Client, NO_TOKEN, reveals, SESSION_ID } from "./client.ts";
import { Deployment, READ, SECOND_KEY_ID, secondKeys, WRITE } from "./deployment.ts";
import type * as Harness from "./harness.ts";

const TOKEN_HANDLING = `${AUTHORIZATION}#token-handling`;

/** Claims that look like a user's name. Only `sub` is one. */
export const OTHER_NAMES = {
  email: "a@example.test",
  preferred_username: "a",
  name: "A",
  oid: "1",
};

/** A server that has just served a valid token, so that what it remembers of that one shows. */
export async function afterValidToken(t: Tester) {
  const deployment = new Deployment(t);
  const client = await deployment.connect("modern");
  (await client.probe("POST")).expect(200, "A request with a valid token");
  const token = deployment.token.bind(deployment, client.user);
  const probeWith = (token: string) => client.probe("POST", bearer(token));
  return {
    deployment,
    client,
    token,
    async accepts(what: string, token: string) {
      (await probeWith(token)).expect(200, `A token ${what}`);
    },
    async refuses(what: string, token: string, status: 401 | 403 = 401) {
      client.challenged(await probeWith(token), status, `A token ${what}`, READ);
    },
  };
}

/** Starts proofread_drafts on two drafts, and waits until it reports the first and is at the second. */
export async function proofreadHalf(t: Tester, deployment: Deployment, client: Client) {
  const [first, second] = [deployment.give(client.user), deployment.give(client.user)];
  const progressToken = t.random.name();
  const _meta = { ...client.wire.meta, progressToken };
  const request = client.compose("tools/call", { name: "proofread_drafts", arguments: {}, _meta });
  const replying = client.post(request);
  replying.then((reply) => reply.expect(200, "proofread_drafts").readToEnd()).catch(t.abort);
  await (await deployment.proofreader.started(first))();
  const progress = { method: "notifications/progress", params: { progressToken, progress: 1 } };
  await client.wire.next(progress, "the progress of a call that is still running");
  const finish = await deployment.proofreader.started(second);
  return { id: request.id, reply: await replying, draft: second, finish };
}

export const tokens = checkGroup({ category: "security", points: 2, about: "2 verifyToken" }, [
  {
    id: "valid-token",
    title: "A client of 2026-07-28 with a valid token can call the tools",
    category: "transport",
    points: 3,
    about: "2 serveMcp",
    rule: brief("A request with a valid token and the scope drafts:read is served."),
    nudge: "There are four small parts: the verifier, the gate around it, `userOf` and `serveMcp`.",
    outline:
      "`requireBearerAuth({ verifier: { verifyAccessToken } })` makes a gate, and `gate(request)` gives a Response or an AuthInfo. The verifier returns `{ token, clientId, scopes, expiresAt: exp, extra: { user: sub } }`. End with `handler.fetch(request, { authInfo })`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("modern");
      (await client.probe("POST")).expect(200, "A request with a valid token");
      await client.wire.gives(
        "server/discover",
        {},
        { supportedVersions: including("2026-07-28") },
      );
      const draft = { title: t.random.text(), text: t.random.name() };
      await client.call("save_draft", draft);
      deployment.mustHave(client.user, draft, "save_draft did not put the draft into the store.");
      t.assert(
        reveals(await client.call("list_drafts"), draft),
        "list_drafts lacks the new draft.",
      );

      const origin = `https://${deployment.setup.originHosts.at(-1)}`;
      (await client.probe("POST", { origin })).expect(200, "A request from an allowed Origin");
      client.useToken({ client_id: undefined, jti: undefined });
      (await client.probe("POST")).expect(200, "A token with only the claims that the brief lists");

      const inOldSession = await client.probe("POST", { [SESSION_ID]: t.random.plainName() });
      inOldSession.expect(200, "A request of 2026-07-28, where a session id means nothing,");

      t.about = "2 verifyToken";
      const more = { iat: deployment.seconds + 600, azp: "other", groups: "a".repeat(9000) };
      const unusual = deployment.token(" ", more, undefined, { typ: "JWT" });
      (await client.probe("POST", bearer(unusual))).expect(
        200,
        "A long token with a space as its sub, and with claims that the brief does not judge,",
      );
      const { privateKey } = t.shared(secondKeys);
      const times = { nbf: deployment.seconds, iat: 1, exp: deployment.seconds + 10 ** 8 };
      const second = deployment.token(client.user, times, privateKey, { kid: SECOND_KEY_ID });
      const reply = await client.probe("POST", bearer(second));
      reply.expect(200, "A long-lived token that is signed with the issuer's second key (EdDSA)");
    },
  },
  {
    id: "no-token",
    title: "A request with no token gets 401 and a challenge",
    about: "2 authenticate",
    rule: modern(
      `${AUTHORIZATION}#token-requirements`,
      "Every request carries a token, in the Authorization header and never in the URL.",
    ),
    nudge: "Does every request pass the gate? And does the challenge say where the metadata is?",
    outline:
      "Authenticate first, whatever the method or revision. Give the gate `requiredScopes`, and `resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(settings.url)`.",
    async run(t) {
      const { deployment, client, token } = await afterValidToken(t);
      const older = await deployment.client("legacy");
      const initialize = older.compose("initialize", initializeParams());
      const inUrl = `?access_token=${token()}`;
      const post = (method: string) => () => client.post(client.compose(method), NO_TOKEN);
      const requests = {
        "tools/list with no token": post("tools/list"),
        "server/discover with no token": post("server/discover"),
        "A call with no token": () => client.postCall("list_drafts", {}, NO_TOKEN),
        "A request whose token is only in the URL": () => client.probe("POST", NO_TOKEN, inUrl),
        "initialize with no token": () => older.post(initialize, NO_TOKEN),
        "A GET with no token": () => older.probe("GET", NO_TOKEN),
        "An OPTIONS request with no token": () => older.probe("OPTIONS", NO_TOKEN),
        "A HEAD request with no token": () => older.probe("HEAD", NO_TOKEN),
        "A PUT with no token": () => older.probe("PUT", NO_TOKEN),
        "A DELETE with no token": () => older.probe("DELETE", NO_TOKEN),
        "A body that is no JSON, with no token,": () => older.post("{", NO_TOKEN),
        "A ping with no token": () => older.post(older.compose("ping"), NO_TOKEN),
        "A notification with no token": () =>
          older.notify("notifications/initialized", {}, NO_TOKEN),
        "A request whose token is only in other headers": () =>
          client.probe("POST", { ...NO_TOKEN, cookie: inUrl.slice(1), "x-api-key": token() }),
      };
      for (const [what, send] of Object.entries(requests)) {
        client.challenged(await send(), 401, what, READ);
      }
    },
  },
  {
    id: "invalid-token",
    title: "A forged or incomplete token gets 401",
    points: 3,
    rule: modern(
      TOKEN_HANDLING,
      "A server validates each token, and answers 401 to an invalid one.",
    ),
    nudge: "A 500 means that the verifier threw a plain Error. Does it test `iss` and `sub` too?",
    outline:
      "Give `jwtVerify` the `issuer`. Catch what it throws, and throw `new OAuthError(OAuthErrorCode.InvalidToken, message)`. Throw the same unless `sub` is a string with something in it.",
    async run(t) {
      const { accepts, refuses, token, client } = await afterValidToken(t);
      await refuses("that is no JWT", t.random.plainName());
      const jti = t.random.name();
      const valid = token({ jti });
      await accepts("that is valid", valid);
      await refuses("that is signed with another key", token({ jti }, newKeys().privateKey));
      await refuses(
        "with the signature of another",
        token().replace(/[^.]*$/, valid.split(".")[2] ?? ""),
      );
      await refuses("that names an unknown key", token({}, newKeys().privateKey, { kid: jti }));
      await refuses("that names the algorithm HS256", token({}, undefined, { alg: "HS256" }));
      await refuses("with no signature", token({}, "unsigned"));
      await refuses("from another issuer", token({ iss: "https://other.test" }));
      await refuses("with no iss", token({ iss: undefined }));
      await refuses("with no sub", token({ sub: undefined, ...OTHER_NAMES }));
      await refuses("whose sub is empty", token({ sub: "" }));
      await refuses("whose sub is no string", token({ sub: 7 }));

      const next = newKeys();
      const jwk = next.publicKey.export({ format: "jwk" });
      const ownKey = token({}, next.privateKey, { jwk });
      await refuses("that brings its own key", ownKey);
      t.note("the issuer replaces its keys with that one");
      await client.instance.setOnlyKey(jwk);
      await refuses("whose key has been withdrawn since its last use", valid);
      await accepts("whose key is the issuer's by now", ownKey);
      for (const alg of ["HS256", "RS256"]) {
        await refuses(`whose algorithm ${alg} does not fit the key`, token({}, undefined, { alg }));
      }
      const larger = keysOn("P-384");
      await client.instance.setOnlyKey(larger.publicKey.export({ format: "jwk" }));
      await accepts("whose key, the issuer's by now, is for ES384", token({}, larger.privateKey));
    },
  },
  {
    id: "audience",
    title: "A token that was issued for another server gets 401",
    points: 3,
    rule: modern(TOKEN_HANDLING, "A server accepts only tokens that were issued for it."),
    nudge: "Neither jose nor the SDK looks at `aud` unless you ask. It may be a list.",
    outline: "Give `jwtVerify` the option `audience: settings.url.href`.",
    async run(t) {
      const { accepts, refuses, token, deployment } = await afterValidToken(t);
      const { href, origin, pathname } = deployment.url;
      const other = `https://other.test${pathname}`;
      await refuses("for another server", token({ aud: other }));
      await refuses("for another path of the same host", token({ aud: `${origin}/other/mcp` }));
      await refuses("with no aud", token({ aud: undefined, resource: href, azp: href }));
      await accepts("whose aud lists this server second", token({ aud: [other, href] }));
      await refuses("whose aud lists only others", token({ aud: [other, origin] }));
      await refuses("whose aud is an empty list", token({ aud: [] }));
    },
  },
  {
    id: "expiry",
    title: "A token works until it expires",
    rule: modern(TOKEN_HANDLING, "An expired token gets 401."),
    nudge: "Is the time tested at each request? A token with no `exp` would work for ever.",
    outline:
      "Verify the token at each request, and return its own `exp` as `expiresAt`, in seconds.",
    async run(t) {
      const { accepts, refuses, token, deployment } = await afterValidToken(t);
      const early = token({ nbf: deployment.seconds + 1 });
      await refuses("with no exp", token({ exp: undefined, iat: deployment.seconds }));
      await refuses("whose nbf is a second ahead", early);
      const nearlyOver = token({ exp: deployment.seconds + 1 });
      await accepts("with one second left", nearlyOver);
      await deployment.passTime(2);
      await refuses("that has expired since its last use", nearlyOver);
      await accepts("whose nbf has come since its last use", early);
    },
  },
  {
    id: "read-scope",
    title: "A token without drafts:read gets 403 and a challenge",
    category: "permission-gating",
    about: "2 authenticate",
    rule: modern(
      `${AUTHORIZATION}#error-handling`,
      "A valid token with too little scope gets 403.",
    ),
    nudge: "`scope` is one string, with spaces between the scopes. A token may have none.",
    outline: "Split `scope` into the `scopes` of the AuthInfo. Give the gate `requiredScopes`.",
    async run(t) {
      const { accepts, refuses, token } = await afterValidToken(t);
      await accepts(`with only ${READ}`, token({ scope: READ }));
      await accepts(`with ${READ} among others`, token({ scope: `openid email ${READ} profile` }));
      await refuses(`with only ${WRITE}`, token({ scope: WRITE }), 403);
      const elsewhere = { scope: undefined, scp: READ, scopes: [READ], permissions: [READ] };
      await refuses(`with no scope, and ${READ} in other claims,`, token(elsewhere), 403);
      await refuses("whose scope is empty", token({ scope: "" }), 403);
    },
  },
  {
    id: "no-default-user",
    title: "Without AuthInfo there is no user",
    points: 1,
    about: "2 userOf",
    rule: brief("`userOf` throws if there is no AuthInfo."),
    nudge: "One day a route may lack the gate. Whose drafts would its callers get?",
    outline: "Read the user from `authInfo?.extra`, and throw unless it is a string.",
    async run(t) {
      await afterValidToken(t);
      await t.rejection(t.harness<typeof Harness>().userOf(undefined), "userOf(undefined)");
    },
  },
  {
    id: "long-call",
    title: "In 2026-07-28, progress and cancellation work",
    category: "transport",
    about: "2 serveMcp",
    rule: modern(
      "basic/transports/streamable-http#cancellation",
      "A server treats the closing of a response stream as the cancellation of that request.",
    ),
    nudge: "Does anything of yours read the response, or replace it, before the client gets it?",
    outline: "Give `handler.fetch` the request that you got, and return its Response as it is.",
    async run(t) {
      const deployment = new Deployment(t);
      const call = await proofreadHalf(t, deployment, await deployment.connect("modern"));
      call.reply.hangUp();
      await deployment.proofreader.stopped(call.draft);
    },
  },
]);
