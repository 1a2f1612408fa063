import { Readable } from "node:stream";
import {
  AUTHORIZATION,
  anyText,
  bearer,
  brief,
  checkGroup,
  fetchIn,
  fieldsOf,
  including,
  JSON_TYPE,
  legacy,
  modern,
  show,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { arrange, request, startGuard } from "./tokens.ts";

export const behindTheGuard = checkGroup({ category: "security", points: 3 }, [
  {
    id: "no-passthrough",
    title: "The endpoint learns who is asking, and never sees the token",
    about: "4 introduce",
    rule: legacy(
      `${AUTHORIZATION}#access-token-privilege-restriction`,
      "A server does not pass its client's token on. In this lab, the guard removes it.",
    ),
    nudge: "A handler that relays its request's headers to an API would relay this one too.",
    outline:
      "Set exchange.extras to a copy with caller added, set exchange.user to caller.subject, and delete exchange.request.headers.authorization.",
    async run(t) {
      const { setup, token, basic } = arrange(t);
      const { ask } = await startGuard(t, setup);
      const kept = { "mcp-session-id": t.random.name(), "x-trace": t.random.name() };
      for (const method of ["POST", "GET", "DELETE"]) {
        const sub = t.random.name();
        const secret = token({ sub });
        const handed = (await ask(method, { ...kept, ...bearer(secret) })).admitted("A good token");
        const caller = { subject: sub, scopes: including(basic), fingerprint: anyText };
        const extras = { caller, trace: kept["x-trace"] };
        t.match(
          handed,
          { user: sub, extras, headers: kept },
          `The ${method} that the endpoint got, to which an outer guard had added a trace,`,
        );
        const signature = secret.slice(secret.lastIndexOf(".") + 1);
        for (const [part, value] of Object.entries(fieldsOf(handed))) {
          const leaks = show(value, Infinity).includes(signature);
          t.assert(!leaks, `The token reached the endpoint, in the ${part}.`);
        }
        t.match(
          handed?.headers,
          { authorization: undefined },
          "The list of headers that the endpoint got",
        );
      }
    },
  },
  {
    id: "exchanges-apart",
    title: "Each exchange has its own caller, and its own outcome",
    points: 1,
    about: "4 admit",
    rule: brief(
      "The guard keeps nothing from one exchange for another, and ends as its endpoint does.",
    ),
    nudge: "One Guard serves all requests at once. And who catches an exception of the endpoint?",
    outline: "Keep the caller in a local variable, and return or await this.endpoint(exchange).",
    async run(t) {
      const { setup, token } = arrange(t);
      const { ask, client, pathname, reached } = await startGuard(t, setup);
      const [slow, quick] = [t.random.name(), t.random.name()];
      (await ask("GET", bearer(token()))).admitted("A good token");
      const body = new Readable({ read() {} });
      body.push(" ");
      t.note(`${slow} starts a POST, whose body is slow to come`);
      const headers = { ...bearer(token({ sub: slow })), "content-type": JSON_TYPE };
      const posting = fetchIn(t)(new URL(pathname, client.url), { method: "POST", headers, body });
      await t.settle();
      (await ask("POST", bearer(token({ sub: quick })))).admitted("Another user's POST meanwhile");
      body.push(JSON.stringify(request(t, "ping")));
      body.push(null);
      t.match((await posting).status, 200, "The status of the slow POST");
      const own = { user: slow, extras: { caller: { subject: slow } } };
      t.match(reached.at(-1), own, "The slow POST that the endpoint got");

      const { reply } = await ask("GET", { ...bearer(token()), "x-refuse": "404" });
      reply.expect(404, "A request that the endpoint refuses with 404");
    },
  },
  {
    id: "private-cache",
    title: "A private result is reused for its own token only",
    about: "5",
    rule: modern(
      "server/utilities/caching#cache-scope-field",
      "A private result is not shared between authorization contexts.",
    ),
    nudge: "What should happen when a result does not say, or when nobody knows who asked?",
    outline: 'PUBLIC if cacheScope is "public", and otherwise caller?.fingerprint.',
    async run(t) {
      const start = t.random.name().repeat(3);
      const caller = (subject: string) => ({
        subject,
        scopes: [],
        fingerprint: start + t.random.name(),
      });
      const owner = caller(t.random.name());
      const others = {
        "another user": caller(t.random.name()),
        "the same user with another token": caller(owner.subject),
        "an unknown caller": undefined,
        "a second unknown caller": undefined,
      };
      for (const cacheScope of ["public", "private", undefined, "Public", "public-ish"]) {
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
      let reads = 0;
      const read = await t
        .harness<typeof Harness>()
        .cache(() => ({ contents: [], ttlMs: 60_000, cacheScope: "public", read: ++reads }));
      for (const by of [undefined, owner]) await read("notes://open", by);
      t.assert(reads === 1, "A public result that was made for an unknown caller was not reused.");
    },
  },
]);
