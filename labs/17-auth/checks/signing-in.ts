import {
  AUTHORIZATION,
  anyText,
  checkGroup,
  inAnyOrder,
  legacy,
  satisfying,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Fields } from "./issuer.ts";
import { ProtectedServer, REDIRECT_URI } from "./protected-server.ts";

const RESOURCE = `${AUTHORIZATION}#resource-parameter-implementation`;

/** The authorization request that a call leads to. */
async function authorizationRequest(t: Tester, server: ProtectedServer): Promise<Fields> {
  const ending = await server.attempt();
  return (
    server.issuer.authorizations.at(-1) ?? t.fail(`The user was never sent to sign in: ${ending}.`)
  );
}

export const signingIn = checkGroup({ category: "security", points: 3 }, [
  {
    id: "authorization-request",
    title: "The authorization request has PKCE, state and the resource",
    about: "9 question",
    rule: legacy(RESOURCE, "The authorization request names the server that the token is for."),
    nudge: "The verifier itself must not be in this URL, which the browser's history keeps.",
    outline:
      'Return an object with the fields that the TODO lists, from the attempt. The code_challenge is createHash("sha256").update(attempt.verifier).digest("base64url").',
    async run(t) {
      const server = new ProtectedServer(t, "consent");
      server.metadata = { resource: server.origin };
      const expected = {
        response_type: "code",
        client_id: satisfying("the registered id", (id) =>
          server.issuer.clients.includes(textOf(id)),
        ),
        redirect_uri: REDIRECT_URI,
        resource: server.origin,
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
    nudge: 'An empty scope is not the same as no scope, and "undefined" is a scope too.',
    outline:
      "In scopesToAsk, return splitScopes(challenge.scope) unless it is empty, and otherwise server.scopes_supported ?? []. In question, add scope only if the list is not empty.",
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
    title: "The client uses the preferred identity that is available",
    about: "8 at",
    rule: legacy(
      `${AUTHORIZATION}#client-registration-approaches`,
      "First credentials given beforehand, then a metadata document, then dynamic registration.",
    ),
    nudge: "Credentials for one issuer are of no use at another, and must not go there.",
    outline:
      "Look up issuer.issuer in this.options.preregistered and this.registered. Next, use clientMetadataUrl if the issuer has client_id_metadata_document_supported. Otherwise await register, and keep its result in this.registered.",
    async run(t) {
      for (const [given, supported] of [
        [true, true],
        [false, true],
        [false, false],
      ]) {
        const preregistered = {
          [`https://${t.random.plainName()}.test`]: { client_id: t.random.name() },
        };
        const clientMetadataUrl = `https://${t.random.plainName()}.test/client.json`;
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
    about: "10 redemption",
    rule: legacy(RESOURCE, "The token request names the server too."),
    nudge: "The issuer hashes the verifier, and compares that with the challenge from before.",
    outline: "Five fields: grant_type, code, code_verifier, redirect_uri and resource.",
    async run(t) {
      const server = new ProtectedServer(t);
      server.metadata = { resource: server.origin };
      const { issuer } = server;
      const ending = await server.attempt();
      const [form] = issuer.tokenRequests;
      t.assert(form, `Your client never redeemed its code: ${ending}.`);
      const expected = {
        grant_type: "authorization_code",
        code: [...issuer.codes.keys()][0],
        redirect_uri: REDIRECT_URI,
        resource: server.origin,
      };
      t.match(form, expected, "The token request");
      t.assert(issuer.tokens.size > 0, "The code_verifier does not hash to the code_challenge.");
      const shown = Object.values(issuer.authorizations[0] ?? {}).includes(form?.code_verifier);
      t.assert(
        !shown,
        "The verifier went through the browser, where anyone who steals the code finds it too.",
      );
    },
  },
]);
