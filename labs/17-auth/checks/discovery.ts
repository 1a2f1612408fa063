import {
  AUTHORIZATION,
  brief,
  checkGroup,
  legacy,
  modern,
  type Tester,
} from "../../../grader/author.ts";
import { Issuer } from "./issuer.ts";
import { ProtectedServer } from "./protected-server.ts";
import { discoverWith } from "./steps.ts";

/** A server whose metadata is nowhere to be found. */
const withoutMetadata = (t: Tester) => Object.assign(new ProtectedServer(t), { metadataUrl: "" });

export const discovery = checkGroup({ category: "security", points: 2 }, [
  {
    id: "finds-server-metadata",
    title: "A 401 starts the search for the server's metadata",
    points: 3,
    about: "6 serverPlaces",
    rule: legacy(
      `${AUTHORIZATION}#protected-resource-metadata-discovery-requirements`,
      "A client uses the challenge's URL, or else the well-known one with the path, then without.",
    ),
    nudge: "In this check every lookup gets a 404, so that all of them can be seen.",
    outline:
      'In authorizedFetch, send with plain. On a 401, await keyring.renew(url, challenge, token) and send again. In serverPlaces, return only challenge.resource_metadata if there is one. Otherwise call wellKnown("oauth-protected-resource", ...) for the server\'s URL, and then for its origin.',
    async run(t) {
      const pointed = withoutMetadata(t);
      await pointed.attempt();
      t.match(pointed.lookups, [pointed.challenge.resource_metadata], "The list of lookups");

      t.about = "6 authorizedFetch";
      pointed.requests[0]?.expectHeader(
        "Authorization",
        undefined,
        "a request before there is a token",
      );

      t.note("the next server's 401 has no WWW-Authenticate header");
      const silent = withoutMetadata(t);
      silent.challenge = {};
      await silent.attempt();
      if (silent.lookups.length > 0) t.about = undefined;
      const root = `${silent.origin}/.well-known/oauth-protected-resource`;
      t.match(
        silent.lookups,
        [`${root}/team/mcp`, root],
        "After a 401 with no challenge, the list of lookups",
      );
    },
  },
  {
    id: "finds-issuer-metadata",
    title: "The client looks for the issuer's metadata in three places, in order",
    about: "7 issuerPlaces",
    rule: legacy(
      `${AUTHORIZATION}#authorization-server-metadata-discovery`,
      "A client tries OAuth's well-known URL, then OpenID's, then OpenID's after the issuer's path.",
    ),
    nudge: "An issuer may have a path, as one tenant of many does.",
    outline:
      'Call wellKnown with "oauth-authorization-server", then with "openid-configuration". For the third, remove any final slash from the issuer\'s URL, and add /.well-known/openid-configuration.',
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
    points: 3,
    about: "7 checkResource",
    rule: brief("The metadata's resource has the server's origin, and its path or a parent of it."),
    nudge: "Is /te a parent of /team/mcp? What does startsWith say?",
    outline: "Compare the origins. Then compare the paths, each with a slash put at its end.",
    async run(t) {
      const host = `${t.random.plainName()}.test`;
      const url = `https://${host}/team/a/mcp`;
      const paths = (...all: string[]) => all.map((path) => `https://${host}${path}`);
      async function expectAccepted(resource: string, server = url): Promise<void> {
        const went = await reachesIssuer(t, server, resource);
        t.assert(went, `Your client stopped, though ${resource} is ${server} or a parent of it.`);
      }
      for (const resource of paths("/team/a/mcp", "/team/a", "/team/", "/", ""))
        await expectAccepted(resource);
      for (const resource of [
        ...paths(
          ":8443/team/a/mcp",
          "/te",
          "/mcp",
          "/a/mcp",
          "/team/b/mcp",
          "/team/a/mc",
          "/team/a/mcp2",
          "/team/a/mcp/x",
          "/Team",
          "/t.am",
          "@evil.test",
        ),
        ...["evil.test/team/a/mcp", host.slice(0, -1), `a.${host}`, "test"].map(
          (it) => `https://${it}`,
        ),
        url.replace("https:", "http:"),
      ]) {
        const went = await reachesIssuer(t, url, resource);
        t.assert(
          !went,
          `Your client of ${url} went on to get a token for another resource, ${resource}.`,
        );
      }
      await expectAccepted(`https://${host.toUpperCase()}:443/team`);
      await expectAccepted(url, `${url}?a=1`);
    },
  },
  {
    id: "issuer-mismatch",
    title: "Metadata that names another issuer is not used",
    about: "8 checkIssuer",
    rule: modern(
      `${AUTHORIZATION}/authorization-server-discovery#authorization-server-metadata-discovery`,
      "The issuer in the document is identical to the one that was looked up.",
    ),
    nudge: "Credentials are kept by issuer. Who would get them if a document could name any?",
    outline: "Compare the two strings with !==, and do not pass them through URL.",
    run: (t) =>
      expectDistrusted(t, (url) => ({
        "names another issuer": { issuer: `https://${t.random.plainName()}.test` },
        "names only the issuer's origin": { issuer: new URL(url).origin },
        "names its issuer with a slash added": { issuer: `${url}/` },
        "names its issuer with the last character left out": { issuer: url.slice(0, -1) },
        "names its issuer in capitals": { issuer: url.replace(".test", ".TEST") },
      })),
  },
  {
    id: "needs-pkce",
    title: "An issuer that does not promise PKCE is not used",
    about: "8 checkIssuer",
    rule: legacy(
      `${AUTHORIZATION}#authorization-code-protection`,
      "A client goes on only if the issuer's metadata shows support for PKCE.",
    ),
    nudge: "The field may be missing altogether.",
    outline: 'Throw unless code_challenge_methods_supported?.includes("S256").',
    run: (t) =>
      expectDistrusted(t, () => ({
        "lists no PKCE methods": { code_challenge_methods_supported: undefined },
        "has an empty list of PKCE methods": { code_challenge_methods_supported: [] },
        "lacks S256": { code_challenge_methods_supported: ["plain", "s256", "S256-draft"] },
      })),
  },
]);

/** Whether a client of `url` goes on to the issuer when the metadata names this resource. */
async function reachesIssuer(t: Tester, url: string, resource: string): Promise<boolean> {
  const issuer = Object.assign(new Issuer(t), { stopAt: "metadata" as const });
  const { lookups } = await discoverWith(t, issuer, { url, resource });
  return lookups.includes(issuer.metadataUrl);
}

/** Shows that the client accepts sound issuers, and then none with one of these changes. */
async function expectDistrusted(t: Tester, flaws: (url: string) => Record<string, object>) {
  for (const [path, methods] of [
    ["", ["plain", "S256"]],
    [`/${t.random.name()}/`, ["S256"]],
  ] as const) {
    const issuer = new Issuer(t, path);
    const sound = { ...issuer.metadata, code_challenge_methods_supported: methods };
    issuer.metadata = sound;
    const { error } = await discoverWith(t, issuer);
    t.assert(error === undefined, `Your client refused the valid issuer ${issuer.url}: ${error}.`);
    for (const [what, flaw] of Object.entries(flaws(issuer.url))) {
      issuer.metadata = { ...sound, ...flaw };
      if (issuer.metadata.issuer === issuer.url && "issuer" in flaw) continue;
      const refused = (await discoverWith(t, issuer)).error !== undefined;
      t.assert(refused, `Your client went on with an issuer whose metadata ${what}.`);
    }
  }
}
