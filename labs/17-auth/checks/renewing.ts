import {
  AUTHORIZATION,
  brief,
  checkGroup,
  inAnyOrder,
  modern,
  show,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { Issuer } from "./issuer.ts";
import { ProtectedServer } from "./protected-server.ts";
import { CLIENT, metadataOf } from "./steps.ts";

const MAX_RENEWALS = 3;

const lacking = (server: ProtectedServer, scope: string): ReturnType<ProtectedServer["demand"]> => [
  403,
  { error: "insufficient_scope", scope, resource_metadata: server.metadataUrl },
];

export const renewing = checkGroup({ category: "security" }, [
  {
    id: "step-up",
    title: "A 403 for too little scope asks for the old scopes and the new",
    category: "permission-gating",
    points: 3,
    about: "11 scopesToAskAgain",
    rule: modern(
      `${AUTHORIZATION}/index#step-up-authorization-flow`,
      "To step up, a client asks for its earlier scopes together with the challenge's.",
    ),
    nudge: "This server's 403 names only what is missing. And not every 403 is about scope.",
    outline:
      'callsForStepUp is true only for the error "insufficient_scope". In authorizedFetch, renew on such a 403 too. scopesToAskAgain returns the union of the two lists.',
    async run(t) {
      const server = new ProtectedServer(t);
      const { authorizations } = server.issuer;
      await server.expectServed("The first request");
      const more = t.random.name();
      server.demand = (scopes) => (scopes.includes(more) ? undefined : lacking(server, more));
      await server.expectServed("A request that needs one more scope");
      const asked = [...new Set(authorizations[1]?.scope?.split(" "))];
      t.match(asked, inAnyOrder([server.challenge.scope, more]), "The second list of scopes");

      t.about = "11 callsForStepUp";
      const { callsForStepUp } = t.harness<typeof Harness>();
      const cure = "insufficient_scope";
      for (const error of [cure, "invalid_token", "insufficient_user_authentication", `${cure}s`]) {
        t.match(
          !!(await callsForStepUp({ error })),
          error === cure,
          `callsForStepUp for { error: "${error}" }`,
        );
      }
      for (const challenge of [undefined, { ...server.challenge, scope: t.random.name() }]) {
        server.demand = () => [403, challenge];
        t.match(await server.attempt(), "HTTP 403", "The outcome of a 403 that is not about scope");
        t.assert(
          authorizations.length === 2,
          "A 403 that is not about scope led to another sign-in.",
        );
      }
      t.about = "6 authorizedFetch";
      for (const status of [400, 404, 500]) {
        const challenge = { ...server.challenge, error: "insufficient_scope" };
        server.demand = () => [status, { ...challenge, scope: t.random.name() }];
        t.match(await server.attempt(), `HTTP ${status}`, `The outcome of a ${status}`);
        t.assert(authorizations.length === 2, `A ${status} led to another sign-in.`);
      }
    },
  },
  {
    id: "gives-up",
    title: "A server that is never satisfied cannot keep the user signing in",
    points: 2,
    about: "6 authorizedFetch",
    rule: brief(
      "A request that keeps being refused gets MAX_RENEWALS new tokens. Then its refusal is returned.",
    ),
    nudge: "Count per request, and count both kinds of refusal.",
    outline: "Loop with a counter, and return the reply once it has reached MAX_RENEWALS.",
    async run(t) {
      const server = new ProtectedServer(t);
      const { authorizations } = server.issuer;
      await server.expectServed("The first request");
      for (const status of [403, 401]) {
        const statuses = status === 403 ? [] : [401, 403];
        const before = authorizations.length;
        server.demand = () =>
          (statuses.shift() ?? status) === 403
            ? lacking(server, t.random.name())
            : [401, server.challenge];
        const ending = await server.attempt();
        const signIns = authorizations.length - before;
        t.assert(
          signIns >= MAX_RENEWALS,
          `After a ${status}, your client gave up with ${signIns} of its ${MAX_RENEWALS} renewals spent.`,
        );
        t.assert(signIns <= MAX_RENEWALS, `One request cost the user ${signIns} sign-ins.`);
        t.match(ending, `HTTP ${status}`, "The outcome of the request");
      }
      server.demand = () => undefined;
      server.issuer.tokens.clear();
      await server.expectServed("A later request, whose token has merely expired,");
    },
  },
  {
    id: "new-issuer",
    title: "When the server moves to another issuer, the client registers again",
    points: 2,
    about: "8 at",
    rule: modern(
      `${AUTHORIZATION}/client-registration#authorization-server-binding`,
      "Credentials belong to the issuer that gave them, and are used at no other.",
    ),
    nudge: "What is the key of this.registered?",
    outline: "Get and set it under issuer.issuer.",
    async run(t) {
      const server = new ProtectedServer(t);
      await server.expectServed("The first request");
      server.moveTo(new Issuer(t));
      t.note(`the server moves to ${server.issuer.url}`);
      await server.expectServed("A request after the move");
      const { clients, authorizations } = server.issuer;
      const isOwn = authorizations.every(({ client_id = "" }) => clients.includes(client_id));
      t.assert(isOwn, "Your client showed the new issuer an id that the old one gave it.");
    },
  },
  {
    id: "keeps-credentials",
    title: "Each issuer's credentials are kept whole, and for it alone",
    points: 1,
    about: "8 at",
    rule: brief(
      "What was given beforehand or by registering serves that very issuer, before anything else.",
    ),
    nudge: "Two tenants on one host are two issuers. And an issuer's metadata may change.",
    outline: "Look issuer.issuer up in both maps first. Keep only what register yields, all of it.",
    async run(t) {
      const credentials = () => ({ client_id: t.random.name(), client_secret: t.random.text() });
      const origin = `https://${t.random.plainName()}.test`;
      const [known, clientMetadataUrl] = [`${origin}/Team`, `${origin}/client.json`];
      const preregistered = { [known]: credentials() };
      const at = await t
        .harness<typeof Harness>()
        .identities({ ...CLIENT, visit: async () => "", preregistered, clientMetadataUrl });
      async function expectAt(
        url: string,
        due: object,
        when: string,
        changes = {},
        onOffer = credentials(),
      ) {
        const outcome = await at(metadataOf(url, changes), onOffer);
        t.assert(outcome?.value, `At ${url}, ${when}, your code threw: ${show(outcome?.error)}.`);
        t.match(outcome?.value, due, `At ${url}, ${when}, the client's identity`);
      }
      const takesDocuments = { client_id_metadata_document_supported: true };
      const closed = { registration_endpoint: undefined };
      await expectAt(
        known,
        preregistered[known] ?? {},
        "which gave credentials beforehand",
        closed,
      );

      const others = [origin, `${known}/`, `${known}2`, `${origin}/team`].map((url) => ({
        url,
        own: credentials(),
      }));
      await expectAt(origin, { client_id: clientMetadataUrl }, "which takes metadata documents", {
        ...takesDocuments,
        ...closed,
      });
      t.assert(
        (await at(metadataOf(origin)))?.value === undefined,
        "An issuer that says nothing of metadata documents refused the registration, yet your client has an identity there.",
      );
      for (const { url, own } of others)
        await expectAt(url, own, "a new issuer that registers clients", {}, own);
      for (const { url, own } of others)
        await expectAt(url, own, "where it has registered before", takesDocuments);
    },
  },
]);
