import { brief, type Check, legacy, modern, type Tester } from "../../../grader/author.ts";
import { Issuer } from "./issuer.ts";
import { ProtectedServer } from "./protected-server.ts";
import { AUTHORIZATION } from "./tokens.ts";

/** A server whose metadata is nowhere to be found. */
const withoutMetadata = (t: Tester) => Object.assign(new ProtectedServer(t), { metadataUrl: "" });

export const discovery: Check[] = [
  {
    id: "finds-server-metadata",
    title: "A 401 starts the search for the server's metadata",
    category: "security",
    points: 3,
    about: "6 serverPlaces",
    rule: legacy(
      `${AUTHORIZATION}#protected-resource-metadata-discovery-requirements`,
      "A client uses the challenge's URL, or else the well-known one with the path, then without.",
    ),
    hints: {
      nudge: "In this check every lookup gets a 404, so that all of them can be seen.",
      outline: "On 401, await keyring.renew(url, challenge, token). Then list the places in order.",
    },
    async run(t) {
      const pointed = withoutMetadata(t);
      await pointed.attempt();
      t.match(pointed.lookups, [pointed.challenge.resource_metadata], "The list of lookups");

      const { authorization } = pointed.requests[0]?.headers ?? {};
      t.match(authorization, undefined, "Before there is a token, the Authorization header");

      const silent = withoutMetadata(t);
      silent.challenge = { realm: t.random.name() };
      await silent.attempt();
      const root = `${silent.origin}/.well-known/oauth-protected-resource`;
      t.match(silent.lookups, [`${root}/team/mcp`, root], "The list of lookups");
    },
  },
  {
    id: "finds-issuer-metadata",
    title: "The issuer's metadata is sought in three places, in order",
    category: "security",
    points: 2,
    about: "7 issuerPlaces",
    rule: legacy(
      `${AUTHORIZATION}#authorization-server-metadata-discovery`,
      "A client tries OAuth's well-known URL, then OpenID's, then OpenID's after the issuer's path.",
    ),
    hints: {
      nudge: "An issuer may have a path, as one tenant of many does.",
      outline: "Two calls of wellKnown, and one string that you put together yourself.",
    },
    async run(t) {
      for (const ending of ["", "/"]) {
        const server = new ProtectedServer(t);
        const path = `/${t.random.name()}`;
        server.moveTo(Object.assign(new Issuer(t, path + ending), { stopAt: "metadata" }));
        await server.attempt();
        const { origin } = new URL(server.issuer.url);
        const places = [
          `${origin}/.well-known/oauth-authorization-server${path}`,
          `${origin}/.well-known/openid-configuration${path}`,
          `${origin}${path}/.well-known/openid-configuration`,
        ];
        t.match(server.lookups, [server.metadataUrl, ...places], "The list of lookups");
      }
    },
  },
  {
    id: "resource-mismatch",
    title: "A server cannot ask for another server's token",
    category: "security",
    points: 3,
    about: "7 checkResource",
    rule: brief("The metadata's resource has the server's origin, and its path or a parent of it."),
    hints: {
      nudge: "startsWith on the bare strings takes notes.te for a parent of notes.test.",
      outline: "Compare the origins. Then compare the paths, each with a slash put at its end.",
    },
    async run(t) {
      const goesOn = async (claim: (server: ProtectedServer) => string) => {
        const server = new ProtectedServer(t, "metadata");
        const resource = claim(server);
        server.metadata = { resource };
        t.note(`${server.url} will say that its resource is ${resource}`);
        await server.attempt();
        return server.lookups.includes(server.issuer.metadataUrl);
      };
      for (const path of ["/team/mcp", "/team", "/", ""]) {
        const went = await goesOn(({ origin }) => origin + path);
        t.assert(went, "Your client stopped, though the resource is the server or a parent of it.");
      }
      const claims: ((server: ProtectedServer) => string)[] = [
        () => `https://${t.random.name()}.test/team/mcp`,
        ({ origin }) => origin.slice(0, -1),
        ({ origin }) => `${origin}:8443/team/mcp`,
        ({ url }) => url.replace("https:", "http:"),
        ({ origin }) => `${origin}/te`,
        ({ origin }) => `${origin}/mcp`,
        ({ url }) => `${url}/${t.random.name()}`,
      ];
      for (const claim of claims) {
        const went = await goesOn(claim);
        t.assert(!went, "Your client went on to get a token for another resource.");
      }
    },
  },
  {
    id: "issuer-mismatch",
    title: "Metadata that names another issuer is not used",
    category: "security",
    points: 2,
    about: "8 checkIssuer",
    rule: modern(
      `${AUTHORIZATION}/authorization-server-discovery#authorization-server-metadata-discovery`,
      "The issuer in the document is identical to the one that was looked up.",
    ),
    hints: {
      nudge: "Credentials are kept by issuer. Who would get them if a document could name any?",
      outline: "Compare the two strings with !==, and do not pass them through URL.",
    },
    run: (t) =>
      expectDistrusted(t, {
        "names another issuer": () => ({ issuer: `https://${t.random.name()}.test` }),
        "names its issuer with a slash added": ({ url }) => ({ issuer: `${url}/` }),
      }),
  },
  {
    id: "needs-pkce",
    title: "An issuer that does not promise PKCE is not used",
    category: "security",
    points: 2,
    about: "8 checkIssuer",
    rule: legacy(
      `${AUTHORIZATION}#authorization-code-protection`,
      "A client goes on only if the issuer's metadata shows support for PKCE.",
    ),
    hints: {
      nudge: "The field may be missing altogether.",
      outline: 'Throw unless code_challenge_methods_supported?.includes("S256").',
    },
    run: (t) =>
      expectDistrusted(t, {
        "lists no PKCE methods": () => ({ code_challenge_methods_supported: undefined }),
        "lacks S256": () => ({ code_challenge_methods_supported: ["plain"] }),
      }),
  },
];

/** Shows that the client registers with a sound issuer, and then with none of these. */
async function expectDistrusted(t: Tester, flaws: Record<string, (issuer: Issuer) => object>) {
  const sound = new ProtectedServer(t, "registration");
  await sound.attempt();
  t.assert(
    sound.issuer.registrations.length > 0,
    "Your client did not register with a sound issuer.",
  );
  for (const [what, flaw] of Object.entries(flaws)) {
    t.note(`the next issuer's metadata ${what}`);
    const server = new ProtectedServer(t, "registration");
    const { issuer } = server;
    Object.assign(issuer.metadata, flaw(issuer));
    await server.attempt();
    const used = issuer.registrations.length + issuer.authorizations.length > 0;
    t.assert(!used, `Your client went on with an issuer whose metadata ${what}.`);
  }
}
