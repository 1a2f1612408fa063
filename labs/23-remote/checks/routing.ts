import {
  AUTHORIZATION,
  bearer,
  brief,
  checkGroup,
  type HeaderChanges,
  modern,
  parseJson,
} from "../../../grader/author.ts";
import { type Client, NO_TOKEN } from "./client.ts";
import { Deployment, READ } from "./deployment.ts";

/** Many servers answer on these. This one has no reason to. */
const USUAL_PATHS = ["/health", "/healthz", "/favicon.ico"];

export function getMetadata(client: Client, { metadataUrl }: Deployment, headers?: HeaderChanges) {
  const changes = { ...NO_TOKEN, accept: "application/json", ...headers };
  return client.send("GET", { path: metadataUrl, headers: changes });
}

/** With these headers, no request gets in, although its token is valid. */
async function refusedEverywhere(deployment: Deployment, headers: HeaderChanges, why: string) {
  const client = await deployment.client("modern");
  const older = await deployment.client("legacy");
  (await client.probe("POST", headers)).expect(403, `A POST with ${why}`);
  for (const method of ["POST", "GET", "DELETE", "OPTIONS"]) {
    (await older.probe(method, headers)).expect(403, `A ${method} of 2025-11-25 with ${why}`);
  }
  (await getMetadata(client, deployment, headers)).expect(403, `A GET of the metadata with ${why}`);
  const preflight = await client.probe("OPTIONS", headers, deployment.metadataUrl.pathname);
  preflight.expect(403, `An OPTIONS request for the metadata with ${why}`);
  const anonymous = await client.probe("HEAD", { ...headers, ...NO_TOKEN }, "/");
  anonymous.expect(403, `A HEAD of / with no token and ${why}`);
}

export const routing = checkGroup({ category: "security", points: 2, about: "1" }, [
  {
    id: "metadata",
    title: "A client with no token can read where to get one",
    rule: modern(
      `${AUTHORIZATION}/authorization-server-discovery#authorization-server-location`,
      "A protected server publishes metadata that names its authorization server.",
    ),
    nudge:
      "The SDK can serve the document. Take every value from `settings`, not from the request.",
    outline:
      "`oauthMetadataResponse(request, { resourceServerUrl, oauthMetadata, scopesSupported })` gives a Response on the metadata's path, and undefined on others.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.client("modern");
      const stale = await getMetadata(client, deployment, bearer(t.random.plainName()));
      stale.expect(200, "A GET of the metadata with an invalid token");
      const reply = await getMetadata(client, deployment);
      reply.expect(200, "A GET of the metadata", "application/json");
      const { url, issuer } = deployment.setup;
      const expected = { resource: url, authorization_servers: [issuer], scopes_supported: [READ] };
      t.match(parseJson(await reply.text()), expected, "The metadata");
    },
  },
  {
    id: "other-paths",
    title: "Only the endpoint's own path is served",
    category: "transport",
    points: 1,
    rule: brief("MCP is served at exactly the path of `settings.url`. Other paths get 404."),
    nudge: "The SDK's handler answers on every path. And the path is not always /mcp.",
    outline: "Compare `new URL(request.url).pathname` with `settings.url.pathname`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.client("modern");
      (await getMetadata(client, deployment)).expect(200, "A GET of the metadata");
      for (const path of ["/", "/mcp", `${deployment.url.pathname}/${t.random.name()}`]) {
        (await client.probe("POST", {}, path)).expect(404, `A POST to ${path}`);
      }
      (await client.probe("GET", NO_TOKEN, "/")).expect(404, "A GET of / with no token");
      (await client.probe("OPTIONS", NO_TOKEN, "/mcp")).expect(404, "An OPTIONS request to /mcp");
      const longer = `${deployment.metadataUrl.pathname}/x`;
      for (const path of [longer, "/.well-known/oauth-protected-resource/mcp", ...USUAL_PATHS]) {
        (await client.probe("GET", NO_TOKEN, path)).expect(404, `A GET of ${path}`);
      }
    },
  },
  {
    id: "host",
    title: "A request for another Host gets 403",
    rule: brief("On every path, a Host that is not that of `settings.url` gets 403."),
    nudge: "The SDK's list of localhost names suits only a server on your own machine.",
    outline: "Start with `hostHeaderValidationResponse(request, [settings.url.hostname])`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.client("modern");
      (await getMetadata(client, deployment)).expect(200, "A GET with the server's own Host");
      const noPort = await getMetadata(client, deployment, { host: deployment.url.hostname });
      noPort.expect(200, "A GET whose Host has the right name and no port");
      const proxied = { host: `${deployment.url.hostname}:81`, "x-forwarded-host": "other.test" };
      const otherPort = await getMetadata(client, deployment, proxied);
      otherPort.expect(200, "A GET whose Host has the right name and another port");
      await refusedEverywhere(deployment, { host: "other.test" }, "a foreign Host");
      const [page] = deployment.setup.originHosts;
      for (const host of ["localhost", "127.0.0.1", page]) {
        const reply = await client.probe("POST", { host, origin: `https://${page}` });
        reply.expect(403, `A POST from an allowed Origin with the Host ${host}`);
      }
    },
  },
  {
    id: "origin",
    title: "A request from a foreign web page gets 403",
    rule: modern(
      "basic/transports/streamable-http#security--endpoint",
      "A server validates the Origin of every request, and answers 403 to an invalid one.",
    ),
    nudge: "Only browsers send an Origin. A request that has none must pass.",
    outline:
      "Before you look at the path: `originValidationResponse(request, settings.originHosts)`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.client("modern");
      const [first, second] = deployment.setup.originHosts;
      for (const origin of [`https://${first}`, `https://${second}:8443`, `http://${first}`]) {
        const reply = await getMetadata(client, deployment, { origin });
        reply.expect(200, `A GET from ${origin}, whose host is one of originHosts,`);
      }
      const linked = { referer: "https://other.test/", "sec-fetch-site": "cross-site" };
      (await getMetadata(client, deployment, linked)).expect(200, "A GET with no Origin");
      await refusedEverywhere(deployment, { origin: "https://other.test" }, "a foreign Origin");
      for (const origin of ["null", "http://localhost:3000", "http://127.0.0.1"]) {
        (await client.probe("POST", { origin })).expect(403, `A POST with the Origin ${origin}`);
      }
    },
  },
]);
