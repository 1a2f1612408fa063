import {
  AUTHORIZATION,
  anyText,
  brief,
  checkGroup,
  inAnyOrder,
  legacy,
  modern,
  newKeys,
  parseJson,
  type Tester,
} from "../../../grader/author.ts";
import type { Message } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";
import { arrange, request, startGuard } from "./tokens.ts";

export const TOKEN_HANDLING = `${AUTHORIZATION}#token-handling`;

type Arranged = ReturnType<typeof arrange>;

/** Shows that a good token is believed, and then that none of these is. */
async function expectRefused(t: Tester, bad: (arranged: Arranged) => Record<string, string>) {
  const arranged = arrange(t);
  const { verify } = t.harness<typeof Harness>();
  const good = arranged.token({ exp: arranged.seconds + 1 });
  t.assert(await verify(good, arranged.setup), "verifyToken refused a good token.");
  for (const [what, token] of Object.entries(bad(arranged))) {
    t.note(`verifyToken gets a token ${what}`);
    t.assert(!(await verify(token, arranged.setup)), `verifyToken accepted a token ${what}.`);
  }
}

export const claims = checkGroup({ category: "security", points: 2, about: "2" }, [
  {
    id: "metadata",
    title: "The server says where its tokens come from",
    about: "1",
    rule: legacy(
      `${AUTHORIZATION}#authorization-server-location`,
      "A protected server publishes metadata that names its authorization servers.",
    ),
    nudge: "All three values are in this.protection, two of them under other names.",
    outline: "{ resource, authorization_servers: [issuer], scopes_supported: scopes }",
    async run(t) {
      const { setup, basic, write } = arrange(t);
      setup.scopes = [basic, t.random.name()];
      setup.implies = { [t.random.name()]: [basic, write] };
      setup.issuer += `/${t.random.name()}/`;
      setup.resource += "/";
      const { client, metadataPath } = await startGuard(t, setup);
      const headers = { accept: "application/json" };
      const reply = await client.send("GET", { path: metadataPath, headers });
      const document = parseJson(await reply.expect(200, "A GET of the metadata").text());
      const { resource, issuer, scopes } = setup;
      const expected = {
        resource,
        authorization_servers: [issuer],
        scopes_supported: inAnyOrder(scopes),
      };
      t.match(document, expected, "The metadata");
    },
  },
  {
    id: "caller",
    title: "A good token tells who is asking, and for what",
    rule: brief(
      "A Caller has the token's subject, scopes and fingerprint. Only a JOSEError means a bad token.",
    ),
    nudge: "The clock in the checks is far from today's date. Which clock does jose use?",
    outline:
      "In a try, await jwtVerify(token, keys, options) with currentDate: new Date(clock.now()). Return the subject from payload.sub, splitScopes(payload.scope) and fingerprint(token). In the catch, return undefined for an errors.JOSEError, and throw any other error again.",
    async run(t) {
      const { setup, token, basic, write } = arrange(t);
      const { verify } = t.harness<typeof Harness>();
      const sub = t.random.name();
      const good = token({ sub, jti: undefined, scope: `${basic} ${write}` });
      const wide = await verify(good, setup);
      const expected = { subject: sub, scopes: inAnyOrder([basic, write]), fingerprint: anyText };
      t.match(wide, expected, "The caller for a good token");
      const aud = [`https://${t.random.plainName()}.test`, setup.resource];
      const bare = await verify(token({ sub, aud, jti: undefined, scope: undefined }), setup);
      t.match(bare, { subject: sub, scopes: [] }, "The caller for two audiences and no scope");
      t.assert(wide?.fingerprint !== bare?.fingerprint, "Two tokens have the same fingerprint.");
      const twin = await verify(token({ sub, jti: undefined, scope: basic }), setup);
      t.assert(
        wide?.fingerprint !== twin?.fingerprint,
        "Two tokens of one user have the same fingerprint.",
      );
      t.match(
        await verify(good, setup),
        { fingerprint: wide?.fingerprint },
        "The caller for the same token again",
      );
      const blind = t.harness<typeof Harness>().verifyWithoutKeys(token(), setup);
      await t.rejection(blind, "When the issuer's keys cannot be fetched, verifyToken");
    },
  },
  {
    id: "forged",
    title: "A token that the issuer did not make is refused",
    points: 3,
    rule: legacy(
      TOKEN_HANDLING,
      "A server validates each token: who signed it, and who issued it.",
    ),
    nudge: "One key may sign for many tenants, so a good signature does not settle the issuer.",
    outline:
      'jose always checks the signature, but checks a claim only if an option asks for it. Give jwtVerify the options issuer and requiredClaims: ["exp", "sub"], and return undefined on a JOSEError.',
    run: (t) =>
      expectRefused(t, ({ token, setup }) => ({
        "that another key signed": token({}, newKeys().privateKey),
        "without a signature": token({}, "unsigned"),
        "that is no JWT": t.random.name(),
        "of another issuer": token({ iss: `${setup.issuer}/${t.random.name()}` }),
        "without an issuer": token({ iss: undefined }),
        "without a subject": token({ sub: undefined }),
      })),
  },
  {
    id: "audience",
    title: "A token for another server is refused",
    points: 3,
    rule: legacy(TOKEN_HANDLING, "A server accepts only tokens whose audience it is."),
    nudge: "The same issuer serves other servers too, and they see their users' tokens.",
    outline: "Give jwtVerify the option audience: resource.",
    run: (t) =>
      expectRefused(t, ({ token, setup }) => ({
        "for another server": token({ aud: `https://${t.random.plainName()}.test/mcp` }),
        "for a neighbour on the same host": token({ aud: `${setup.resource}-${t.random.name()}` }),
        "for the whole host": token({ aud: new URL(setup.resource).origin }),
        "for two other servers": token({ aud: [setup.issuer, `${setup.resource}/`] }),
        "without an audience": token({ aud: undefined }),
      })),
  },
  {
    id: "expired",
    title: "A token is refused outside the time in which it is valid",
    rule: legacy(TOKEN_HANDLING, "An expired token is refused."),
    nudge: "jose compares exp with currentDate only if the token has an exp.",
    outline: 'Give jwtVerify requiredClaims: ["exp", "sub"], and currentDate from the clock.',
    run: (t) =>
      expectRefused(t, ({ token, seconds }) => ({
        "that expired ten minutes ago": token({ exp: seconds - 600 }),
        "that expired over a minute ago": token({ exp: seconds - 61 }),
        "that is not valid yet": token({ nbf: seconds + 300 }),
        "that never expires": token({ exp: undefined }),
      })),
  },
  {
    id: "tool-scopes",
    title: "A tool's scopes are needed for calls of that tool",
    category: "permission-gating",
    about: "3 scopesNeeded",
    rule: brief("Everything needs `scopes`, and a tools/call needs its tool's scopes as well."),
    nudge: "A prompt may have the same name as a tool.",
    outline: "Start from scopes. For a tools/call request, add toolScopes?.get(params?.name).",
    async run(t) {
      const { setup, basic, write, send, tool } = arrange(t);
      const cases: [string, Message | undefined, string[]][] = [
        ["a call of the tool", request(t, "tools/call", { name: tool }), [basic, write, send]],
        ["a call of another tool", request(t, "tools/call", { name: t.random.name() }), [basic]],
        ["a prompt of the tool's name", request(t, "prompts/get", { name: tool }), [basic]],
        ["a call without params", request(t, "tools/call"), [basic]],
        ["a response", { jsonrpc: "2.0", id: 1, result: { name: tool } }, [basic]],
        ["a GET", undefined, [basic]],
      ];
      for (const [what, message, scopes] of cases) {
        const needed = await t.harness<typeof Harness>().needed(message, setup);
        t.match(needed, inAnyOrder(scopes), `scopesNeeded for ${what}`);
      }
      const call = request(t, "tools/call", { name: tool });
      const plain = { ...setup, toolScopes: undefined };
      const needed = await t.harness<typeof Harness>().needed(call, plain);
      t.match(needed, [basic], "scopesNeeded on a server without toolScopes");
    },
  },
  {
    id: "implied-scopes",
    title: "A broad scope includes the narrower ones",
    category: "permission-gating",
    about: "3 scopesHeld",
    rule: modern(
      `${AUTHORIZATION}/index#step-up-authorization-flow`,
      "A server takes account of scopes that imply others.",
    ),
    nudge: "admin implies write, and write implies read. Does admin hold read?",
    outline: "Put the granted scopes in a Set, loop over it, and add what each one implies.",
    async run(t) {
      const { setup, basic, write, send } = arrange(t);
      const [admin, root] = [t.random.name(), t.random.name()];
      const { held } = t.harness<typeof Harness>();
      t.match(await held([write], setup), [write], "scopesHeld on a server without implies");
      setup.implies = { [write]: [basic], [admin]: [write, send, root], [root]: [admin] };
      t.note(`implies: ${JSON.stringify(setup.implies)}`);
      t.match(await held([write], setup), inAnyOrder([write, basic]), `scopesHeld for ${write}`);
      const all = inAnyOrder([root, admin, write, send, basic]);
      t.match(await held([root], setup), all, `scopesHeld for ${root}`);
      const two = inAnyOrder([send, write, basic]);
      t.match(await held([send, write], setup), two, `scopesHeld for ${send} and ${write}`);
      t.match(await held([], setup), [], "scopesHeld for no scope");
      const steps = Array.from({ length: 12 }, () => t.random.name());
      const chain = steps.slice(1).map((narrower, at) => [steps[at], [narrower]]);
      setup.implies = Object.fromEntries([[write, steps.slice(0, 1)], ...chain].reverse());
      t.note(`on another server, ${write} implies one scope, that one the next, and so on`);
      t.match(await held([write], setup), inAnyOrder([write, ...steps]), `scopesHeld for ${write}`);
    },
  },
]);
