import {
  anyText,
  type Check,
  containing,
  inAnyOrder,
  legacy,
  modern,
  satisfying,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Fields, Issuer } from "./issuer.ts";
import { ProtectedServer, REDIRECT_URI } from "./protected-server.ts";
import { AUTHORIZATION } from "./tokens.ts";

const RESOURCE = `${AUTHORIZATION}#resource-parameter-implementation`;

/** The authorization request that a call leads to. */
async function authorizationRequest(t: Tester, server: ProtectedServer): Promise<Fields> {
  const ending = await server.attempt();
  return (
    server.issuer.authorizations.at(-1) ?? t.fail(`The user was never sent to sign in: ${ending}.`)
  );
}

export const signingIn: Check[] = [
  {
    id: "authorization-request",
    title: "The authorization request has PKCE, state and the resource",
    category: "security",
    points: 3,
    about: "9 question",
    rule: legacy(RESOURCE, "The authorization request names the server that the token is for."),
    hints: {
      nudge: "The verifier itself must not be in this URL, which the browser's history keeps.",
      outline: 'createHash("sha256").update(attempt.verifier).digest("base64url")',
    },
    async run(t) {
      const server = new ProtectedServer(t, "consent");
      const expected = {
        response_type: "code",
        client_id: satisfying("the registered id", (id) =>
          server.issuer.clients.includes(textOf(id)),
        ),
        redirect_uri: REDIRECT_URI,
        resource: server.url,
        state: anyText,
        code_challenge_method: "S256",
        code_challenge: satisfying("a SHA-256 in base64url", (it) =>
          /^[\w-]{43}$/.test(textOf(it)),
        ),
      };
      t.match(await authorizationRequest(t, server), expected, "The authorization request");
    },
  },
  {
    id: "least-scope",
    title: "The client asks for the scopes that it was told to, and no more",
    category: "permission-gating",
    points: 2,
    about: "9 scopesToAsk",
    rule: legacy(
      `${AUTHORIZATION}#scope-selection-strategy`,
      "Ask for the challenge's scopes, or else for scopes_supported, or else for none.",
    ),
    hints: {
      nudge: 'An empty scope is not the same as no scope, and "undefined" is a scope too.',
      outline: "Choose the list in scopesToAsk. In question, add scope only if it is not empty.",
    },
    async run(t) {
      const pair = () => [t.random.name(), t.random.name()];
      for (const [named, supported] of [[pair(), pair()], [undefined, pair()], []]) {
        const server = new ProtectedServer(t, "consent");
        server.challenge = {
          resource_metadata: server.metadataUrl,
          ...(named && { scope: named.join(" ") }),
        };
        server.metadata = { scopes_supported: supported };
        t.note(`the next server's scopes_supported: ${supported?.join(" ") ?? "absent"}`);
        const { scope } = await authorizationRequest(t, server);
        const due = named ?? supported;
        t.match(scope?.split(" "), due && inAnyOrder(due), "The list of scopes asked for");
      }
    },
  },
  {
    id: "client-id",
    title: "The client takes the best identity on offer",
    category: "security",
    points: 3,
    about: "8 at",
    rule: legacy(
      `${AUTHORIZATION}#client-registration-approaches`,
      "First credentials given beforehand, then a metadata document, then dynamic registration.",
    ),
    hints: {
      nudge: "Credentials for one issuer are of no use at another, and must not go there.",
      outline: "Look issuer.issuer up in both maps. The document needs the issuer's support too.",
    },
    async run(t) {
      for (const [given, supported] of [
        [true, true],
        [false, true],
        [false, false],
      ]) {
        const preregistered = {
          [`https://${t.random.name()}.test`]: { client_id: t.random.name() },
        };
        const clientMetadataUrl = `https://${t.random.name()}.test/client.json`;
        const server = new ProtectedServer(t, "consent", { preregistered, clientMetadataUrl });
        const { issuer } = server;
        if (given) preregistered[issuer.url] = { client_id: t.random.name() };
        issuer.metadata.client_id_metadata_document_supported = supported;
        t.note(
          `credentials for the next issuer: ${given}; it takes metadata documents: ${supported}`,
        );
        for (const _signIn of [1, 2]) {
          const { client_id } = await authorizationRequest(t, server);
          const due =
            preregistered[issuer.url]?.client_id ??
            (supported ? clientMetadataUrl : issuer.clients[0]);
          t.match(client_id, due ?? "an id from registering", "The client_id");
        }
        t.match(issuer.registrations.length, supported ? 0 : 1, "The number of registrations");
      }
      t.note("the next issuer takes metadata documents, but the next client has none");
      const server = new ProtectedServer(t, "consent");
      server.issuer.metadata.client_id_metadata_document_supported = true;
      const { client_id } = await authorizationRequest(t, server);
      t.match(client_id, server.issuer.clients[0] ?? "an id from registering", "The client_id");
    },
  },
  {
    id: "token-request",
    title: "The code is redeemed with the verifier and the resource",
    category: "security",
    points: 3,
    about: "10 redemption",
    rule: legacy(RESOURCE, "The token request names the server too."),
    hints: {
      nudge: "The issuer hashes the verifier, and compares that with the challenge from before.",
      outline: "Five fields: grant_type, code, code_verifier, redirect_uri and resource.",
    },
    async run(t) {
      const server = new ProtectedServer(t);
      const { issuer } = server;
      const ending = await server.attempt();
      const [form] = issuer.tokenRequests;
      t.assert(form, `Your client never redeemed its code: ${ending}.`);
      const expected = {
        grant_type: "authorization_code",
        code: [...issuer.codes.keys()][0],
        redirect_uri: REDIRECT_URI,
        resource: server.url,
      };
      t.match(form, expected, "The token request");
      t.assert(issuer.tokens.size > 0, "The code_verifier does not hash to the code_challenge.");
      const shown = Object.values(issuer.authorizations[0] ?? {}).includes(form?.code_verifier);
      t.assert(
        !shown,
        "The verifier went through the browser, where a thief of the code finds it.",
      );
    },
  },
  {
    id: "bearer",
    title: "The token goes on every request, and one sign-in is enough",
    category: "security",
    points: 3,
    about: "6 authorizedFetch",
    rule: legacy(
      `${AUTHORIZATION}#token-requirements`,
      "Every request to the server has the header Authorization: Bearer, and the token.",
    ),
    hints: {
      nudge:
        "The caller's init has headers and a body of its own. And two calls may be refused at once.",
      outline:
        "new Headers(init?.headers), set Authorization, and give renew the token that you sent.",
    },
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
      await server.expectServed("A request with a Headers object", {
        ...init,
        headers: Object.entries(init.headers),
      });
      t.match(server.requests.at(-1), init, "What was sent for the request with a Headers object");
      t.match(await server.call(), { status: 200 }, "The reply to a request with no init");

      await server.call(undefined, `https://${t.random.name()}.test/team/mcp`);
      const { authorization } = server.requests.at(-1)?.headers ?? {};
      t.match(authorization, undefined, "At another server, the Authorization header");
      t.match(server.issuer.authorizations.length, 1, "The number of sign-ins");

      server.issuer.tokens.clear();
      await server.expectServed("A request whose token has expired", init);
      t.match(server.requests.at(-1), init, "What was sent again with the new token");
    },
  },
  {
    id: "state",
    title: "An answer to somebody else's sign-in is refused",
    category: "security",
    points: 2,
    about: "10 codeFrom",
    rule: legacy(
      `${AUTHORIZATION}#open-redirection`,
      "A client discards an answer whose state is missing or not its own.",
    ),
    hints: {
      nudge: "Any page can send the browser to your redirect URI, with a code for its own account.",
      outline:
        'Throw unless answer.get("state") === state. Without a code, name answer.get("error").',
    },
    async run(t) {
      await new ProtectedServer(t).expectServed("A request with an honest issuer");
      await expectUnredeemed(t, "has another state", () => ({ state: t.random.name() }));
      await expectUnredeemed(t, "has no state", () => ({ state: undefined }));
      const error = t.random.name();
      const said = await expectUnredeemed(t, "is a refusal", () => ({ code: undefined, error }));
      t.match(said, containing(error), "The error for a refused sign-in");
      const forged = { code: undefined, error, state: t.random.name() };
      const echo = await expectUnredeemed(t, "is a refusal with another state", () => forged);
      t.assert(!echo.includes(error), "Your error repeats the words of an impostor.");
    },
  },
  {
    id: "iss",
    title: "An answer from another issuer is refused",
    category: "security",
    points: 3,
    about: "10 checkAnswerer",
    rule: modern(
      `${AUTHORIZATION}/index#authorization-response-validation`,
      "iss is compared as it is, must be there if it was promised, and is checked before error.",
    ),
    hints: {
      nudge: "There are four cases: promised or not, and present or not.",
      outline: "If iss is null, throw if it was promised. Otherwise throw unless it is identical.",
    },
    async run(t) {
      const unpromised = (issuer: Issuer) => {
        issuer.metadata.authorization_response_iss_parameter_supported = undefined;
      };
      for (const changes of [{}, { iss: undefined }]) {
        const server = new ProtectedServer(t);
        unpromised(server.issuer);
        server.issuer.changes = changes;
        await server.expectServed("A request with an honest issuer that promises no iss");
      }
      const iss = `https://${t.random.name()}.test`;
      await expectUnredeemed(t, "names another issuer", () => ({ iss }));
      await expectUnredeemed(t, "has a slash added to iss", ({ url }) => ({ iss: `${url}/` }));
      await expectUnredeemed(t, "lacks the promised iss", () => ({ iss: undefined }));
      await expectUnredeemed(t, "names another issuer, though no iss was promised", (issuer) => {
        unpromised(issuer);
        return { iss };
      });
      const error = t.random.name();
      const said = await expectUnredeemed(t, "is another issuer's", () => ({
        iss,
        error,
        code: undefined,
      }));
      t.assert(!said.includes(error), "Your error repeats the words of an impostor.");
    },
  },
];

/** Plays a sign-in whose answer is tampered with. Returns what the caller was told. */
async function expectUnredeemed(t: Tester, what: string, changes: (issuer: Issuer) => Fields) {
  const server = new ProtectedServer(t);
  const { issuer } = server;
  issuer.changes = changes(issuer);
  const ending = await server.attempt();
  t.assert(issuer.authorizations.length > 0, `The user was never sent to sign in: ${ending}.`);
  t.assert(
    issuer.tokenRequests.length === 0,
    `Your client asked for a token after an answer that ${what}.`,
  );
  return ending;
}
