import {
  accept,
  brief,
  checkGroup,
  INHERITED_NAMES,
  initializeParams,
  nearMisses,
  show,
} from "../../../grader/author.ts";
import { SESSION_ID } from "./client.ts";
import { confirmationOf, retry } from "./confirmations.ts";
import { Deployment, READ, WRITE } from "./deployment.ts";
import { Log } from "./logs.ts";
import { getMetadata } from "./routing.ts";
import { afterValidToken, OTHER_NAMES } from "./tokens.ts";
import { seesOnly } from "./users.ts";

/** The near misses that stay different in a URL, where spaces at the end are dropped. */
const missesInUrl = (text: string) => nearMisses(text).filter(({ value }) => !value.endsWith(" "));

export const awkward = checkGroup({ category: "security", points: 2, awkward: true }, [
  {
    id: "similar-addresses",
    title: "A path, Host or Origin that is almost right is refused",
    about: "1",
    rule: brief("The path, the Host and the Origin's host must be exactly those of the settings."),
    nudge: "Look for `startsWith`, `endsWith`, `includes` or a regular expression.",
    outline:
      "Compare the whole `pathname` with `===`. Leave Host and Origin to the SDK's functions.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.client("modern");
      const { pathname, hostname, host: ownHost } = deployment.url;
      const [page = ""] = deployment.setup.originHosts;
      (await client.probe("POST", {}, "?a=b")).expect(200, "A POST to the endpoint with a query");
      const paths = [...missesInUrl(pathname.slice(1)).map(({ value }) => value), `x${pathname}`];
      for (const path of [...paths, `.well-known/${t.random.name()}`]) {
        (await client.probe("POST", {}, `/${path}`)).expect(404, `A POST to /${path}`);
      }
      const similarTo = (name: string) => [`x.${name}`, `${name}.other.test`, name.slice(1)];
      for (const host of similarTo(hostname)) {
        const reply = await client.probe("POST", { host, "x-forwarded-host": ownHost });
        reply.expect(403, `A POST with the Host ${host}`);
      }
      for (const host of [...similarTo(page), hostname]) {
        const reply = await client.probe("POST", { origin: `https://${host}` });
        reply.expect(403, `A POST from ${host}, which is not in originHosts,`);
      }
      client.instance = await deployment.start({ originHosts: [] });
      const reply = await getMetadata(client, deployment, { origin: `https://${page}` });
      reply.expect(403, "With no originHosts, a request from any page");
    },
  },
  {
    id: "similar-claims",
    title: "An issuer, audience or scope that is almost right does not count",
    about: "2 verifyToken",
    rule: brief("`iss`, `aud` and each scope are compared as whole strings."),
    nudge: "Look for `startsWith`, `includes` on a string, or a change of case.",
    outline:
      "Leave `iss` and `aud` to `jwtVerify`. Split `scope` at spaces, and change nothing else.",
    async run(t) {
      const { deployment, client, token, refuses } = await afterValidToken(t);
      const { url, issuer } = deployment.setup;
      const { origin } = deployment.url;
      for (const aud of [`${url}0`, `${url}/x`, origin, url.replace(/mcp$/, "MCP"), "drafts"]) {
        await refuses(`for the audience ${aud}`, token({ aud }));
      }
      for (const iss of [`${issuer}0`, `${issuer}/`, new URL(issuer).origin]) {
        await refuses(`from the issuer ${iss}`, token({ iss }));
      }
      for (const scope of [
        `${READ}only`,
        `no-${READ}`,
        READ.toUpperCase(),
        `a,${READ}`,
        "drafts",
        "drafts:* * admin",
      ]) {
        await refuses(`with the scope ${scope}`, token({ scope }), 403);
      }
      const basic = await client.probe("POST", { authorization: `Basic ${token()}` });
      client.challenged(basic, 401, "A token with the scheme Basic", READ);
      const lowerCase = await client.probe("POST", { authorization: `bearer ${token()}` });
      lowerCase.expect(200, "A token whose scheme is in lower case, which HTTP allows,");

      t.about = "6";
      client.useToken({ scope: `${READ} ${WRITE}r ${WRITE.toUpperCase()}` });
      const reply = await client.postCall("save_draft", { title: t.random.name(), text: "" });
      client.challenged(reply, 403, `save_draft with scopes that only resemble ${WRITE}`, WRITE);
    },
  },
  {
    id: "similar-users",
    title: "Users whose names are alike, or unusual, stay apart",
    about: "2 userOf",
    rule: brief("The user is the token's `sub`, exactly as it stands there."),
    nudge: "Look for a trim, a change of case, or a comparison of a part of the name.",
    outline: "Keep `sub` unchanged, compare it with `===`, and let `JSON.stringify` write the log.",
    async run(t) {
      const log = new Log(t);
      const deployment = new Deployment(t, { ownersMatter: true });
      const name = `idp|é${t.random.plainName()}@example.test`;
      const owner = await deployment.connect("modern", name);
      const session = await deployment.connect("legacy", name);
      const theirs = deployment.give(name);
      t.about = "5";
      const deletion = await owner.askedToDelete(theirs);
      const users = [
        { what: "a user whose name differs only in case", value: name.toUpperCase() },
        { what: "a user whose name has a space more", value: `${name} ` },
        { what: "a user whose name is the start of another's", value: name.slice(0, -1) },
        { what: "a user whose name has a quote and a line break", value: `${name}"\n` },
        {
          what: "a user whose name has its accent as a separate sign",
          value: name.normalize("NFD"),
        },
        ...INHERITED_NAMES.slice(-1),
      ];
      await t.eachAwkward(users, async (user) => {
        const client = await deployment.connect("modern", user);
        const own = deployment.give(user, { title: theirs.title });
        t.about = "2 userOf";
        await seesOnly(t, client, "list_drafts", own, theirs);
        t.about = "3";
        const older = await deployment.client("legacy", user);
        (await older.probe("POST", session.session)).expect(404, "A POST in another's session");
        t.about = "7";
        await retry(client, confirmationOf(deletion, own));
        deployment.mustHave(user, own, "A user deleted a draft with another user's state.");
        t.about = "8";
        await log.line({ tool: "list_drafts", user });
      });
      t.about = "5";
      await owner.answers(deletion, accept({}));
      owner.useToken({ client_id: t.random.name(), ...OTHER_NAMES });
      const later = deployment.give(name);
      await seesOnly(t, owner, "list_drafts", later, theirs);
    },
  },
  {
    id: "odd-requests",
    title: "Odd session ids and broken bodies are refused, and nothing throws",
    category: "error-codes",
    points: 1,
    about: "3",
    rule: brief("An unknown session id gets 404, and a body that is no JSON gets 400."),
    nudge: "Do you look ids up in a plain object, or parse the body yourself?",
    outline: "Use a Map. Leave the body to `isLegacyRequest` and the transport.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("legacy");
      const ids = [...INHERITED_NAMES.map(({ value }) => value), client.sessionId.slice(0, -1)];
      const inCapitals = client.sessionId.toUpperCase();
      if (inCapitals !== client.sessionId) ids.push(inCapitals);
      for (const id of ids) {
        const reply = await client.probe("POST", { [SESSION_ID]: id });
        reply.expect(404, `A POST with the session id ${show(id)}`);
      }
      const initialize = client.compose("initialize", initializeParams());
      const chosen = await client.post(initialize, { [SESSION_ID]: t.random.plainName() });
      chosen.expect(404, "initialize with an unknown session id");
      for (const headers of [{}, { [SESSION_ID]: undefined }]) {
        (await client.post("{", headers)).expect(400, "A body that is no JSON");
        (await client.post("", headers)).expect(400, "An empty body");
      }
      const get = await client.probe("GET", { [SESSION_ID]: undefined });
      const isRefused = get.status >= 400 && get.status < 500;
      t.assert(isRefused, `A GET with no session id should be refused, but got ${get.status}.`);
      (await client.probe("POST")).expect(200, "After these, a POST in the session");
      for (const text of ["", ` ${"a".repeat(150_000)}\r\n`]) {
        const draft = { title: ` ${t.random.text()} `, text };
        await t.transcript.routine(() => client.call("save_draft", draft));
        const changed = `A draft of ${text.length} characters was not saved as it came.`;
        deployment.mustHave(client.user, draft, changed);
      }
    },
  },
]);
