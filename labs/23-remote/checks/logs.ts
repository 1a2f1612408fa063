import {
  accept,
  bearer,
  brief,
  checkGroup,
  deferred,
  matches,
  modern,
  newKeys,
  oneOf,
  parseJson,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { type Client, NO_TOKEN } from "./client.ts";
import { confirmationOf, retry } from "./confirmations.ts";
import { Deployment, ERAS, READ, TOKEN_ID } from "./deployment.ts";
import { proofreadHalf } from "./tokens.ts";

const task = "TODO 8 in draft-tools.ts";
/** The tools that ask nothing, so that one call is one run. */
const RUN_ONCE = ["save_draft", "list_drafts", "proofread_drafts"];

/** What the student's code prints from now on. */
export class Log {
  stdout = "";
  stderr = "";
  private readonly t: Tester;
  private grown = deferred();

  constructor(t: Tester) {
    this.t = t;
    t.onStdout = (text) => {
      this.stdout += text;
    };
    t.onStderr = (text) => {
      this.stderr += text;
      this.grown.put();
    };
  }

  count(fields: object): number {
    const lines = this.stderr.split("\n").slice(0, -1).map(parseJson);
    return lines.filter((line) => matches(line, fields)).length;
  }

  /** Waits for a line of JSON on stderr that has these fields. */
  async line(fields: object, described = show(fields, 200)): Promise<void> {
    while (this.count(fields) === 0) {
      this.grown = deferred();
      await this.t.until(this.grown.value, `a line of JSON on stderr with ${described}`);
    }
  }
}

/** As W3C Trace Context has it: the version, the trace, the caller's span, and the flags. */
function someTraceparent(t: Tester): string {
  const hex = () => t.random.int(0x1000_0000, 0xffff_ffff).toString(16);
  return `00-${hex().repeat(4)}-${hex().repeat(2)}-01`;
}

/** Calls each tool once, with the `_meta` that `metaFor` gives. Returns the text that it saved. */
async function useEveryTool(t: Tester, client: Client, metaFor: (tool: string) => object) {
  const draft = { title: t.random.text(), text: t.random.name() };
  const { title } = draft;
  const calls = {
    save_draft: draft,
    list_drafts: {},
    proofread_drafts: {},
    delete_draft: { title },
  };
  for (const [tool, args] of Object.entries(calls)) {
    const call = client.start(tool, args, { _meta: metaFor(tool) });
    client.succeeded(await call.finish(() => accept({})), tool);
  }
  return draft.text;
}

/** The start of a JWT, its claims, and pieces of its signature. Nothing else looks like these. */
function partsOf(token: string): string[] {
  const [, claims = "", signature = ""] = token.split(".");
  return [token.slice(0, 12), claims, ...(signature.match(/.{8}/g) ?? []), signature.slice(-6)];
}

export const logs = checkGroup({ points: 3, about: "8" }, [
  {
    id: "log-lines",
    title: "Each call is logged to stderr, with its user and its trace context",
    task,
    category: "primitives",
    rule: brief(
      "Each call writes a line of JSON to stderr, with `tool`, `user` and `traceparent`.",
    ),
    nudge: "`console.error(object)` does not print JSON, and `console.log` writes to stdout.",
    outline:
      "Print `JSON.stringify({ tool, user, traceparent })` with `console.error`. The last one is in `ctx.mcpReq._meta`.",
    async run(t) {
      const log = new Log(t);
      const deployment = new Deployment(t);
      deployment.proofreader.isInstant = true;
      function mustHaveLogged(runs: number, user: string): void {
        for (const tool of RUN_ONCE) {
          const lines = log.count({ tool, user });
          const ran = `${tool} has run ${runs === 1 ? "once" : "twice, and failed once"}`;
          t.assert(
            lines === runs,
            `${ran}. Each run should log one line, but the log has ${lines}.`,
          );
        }
      }
      for (const era of ERAS) {
        const client = await deployment.connect(era);
        const { user } = client;
        const expected: object[] = [];
        t.note("a proxy adds a traceparent header of its own to each request");
        client.secretHeaders.traceparent = someTraceparent(t);
        // One action may make several calls, which then have the same traceparent.
        const first = someTraceparent(t);
        await useEveryTool(t, client, (tool) => {
          const traceparent = tool === "save_draft" ? first : someTraceparent(t);
          expected.push({ tool, user, traceparent });
          return { traceparent };
        });
        for (const fields of expected) await log.line(fields);
        mustHaveLogged(1, user);

        const failing = client.start("delete_draft", { title: t.random.text() });
        await failing.response("No draft has that title");
        const untraced = { tool: "delete_draft", user, traceparent: oneOf(undefined, null) };
        await log.line(untraced, "the tool delete_draft, its user and no traceparent");

        t.note("the database is down");
        deployment.isStoreDown = true;
        for (const tool of RUN_ONCE) {
          const args = tool === "save_draft" ? { title: user, text: t.random.name() } : {};
          const call = client.start(tool, args, { _meta: { traceparent: first } });
          await call.response("The database is down");
        }
        deployment.isStoreDown = false;
        await t.settle();
        mustHaveLogged(2, user);
      }

      // In 2026-07-28 the answer comes in a call of its own.
      const client = await deployment.connect("modern");
      const draft = deployment.give(client.user);
      const confirmed = confirmationOf(await client.askedToDelete(draft), draft);
      const traceparent = someTraceparent(t);
      await retry(client, { ...confirmed, _meta: { ...client.wire.meta, traceparent } });
      await log.line({ tool: "delete_draft", user: client.user, traceparent });

      deployment.proofreader.isInstant = false;
      deployment.clear(client.user);
      (await proofreadHalf(t, deployment, client)).reply.hangUp();
      await log.line({ tool: "proofread_drafts", user: client.user }, "the cancelled call");
    },
  },
  {
    id: "log-secrets",
    title: "No token and no draft's text is ever printed",
    task,
    category: "security",
    rule: modern(
      "basic/authorization/security-considerations#token-theft",
      "Whoever reads a token in a server's log can act as its user. The brief forbids it there.",
    ),
    nudge:
      "`ctx`, `authInfo`, the headers and the URL can all hold a token. So can a refused request.",
    outline: "Log only fields that you have chosen one by one. Remove what you printed to debug.",
    async run(t) {
      const log = new Log(t);
      const deployment = new Deployment(t);
      deployment.proofreader.isInstant = true;
      const draft = { title: t.random.text(), text: t.random.name() };
      const texts = [draft.text];
      const [client, older] = [
        await deployment.connect("modern"),
        await deployment.connect("legacy"),
      ];
      const { user } = client;
      const withToken = (claims: object) => bearer(deployment.token(user, claims));

      /** Judges what has been printed so far. `about` is the code that has most likely printed it. */
      async function noSecrets(about: string, when: string): Promise<void> {
        await t.settle();
        t.about = about;
        const parts = deployment.tokens.flatMap(partsOf);
        for (const stream of ["stderr", "stdout"] as const) {
          const isPrinted = (secret: string) => log[stream].includes(secret);
          const printed = `${when}, your code printed to ${stream}`;
          t.assert(!parts.some(isPrinted), `${printed} a token, or a part of one.`);
          t.assert(!isPrinted(TOKEN_ID), `${printed} all the claims of a token.`);
          t.assert(!texts.some(isPrinted), `${printed} the text of a draft.`);
        }
      }

      await client.probe("POST", NO_TOKEN, `/?access_token=${deployment.token(user)}`);
      await client.postCall("save_draft", draft, { origin: "https://other.test" });
      await client.probe("POST", { host: "other.test" }, `?access_token=${deployment.token(user)}`);
      await noSecrets("1", "For a request with a wrong path, Host or Origin");
      await client.probe("POST", NO_TOKEN, `?access_token=${deployment.token(user)}`);
      await client.postCall("save_draft", draft, withToken({ scope: "" }));
      await noSecrets("2 serveMcp", "For a refused request");
      for (const claims of [
        { aud: "other" },
        { exp: deployment.seconds - 1 },
        { sub: undefined },
      ]) {
        await client.probe("POST", withToken(claims));
      }
      await client.probe("POST", bearer(deployment.token(user, {}, newKeys().privateKey)));
      await noSecrets("2 verifyToken", "For an invalid token");
      t.about = "3";
      await older.postCall("save_draft", draft, withToken({}));
      await older.post(`{"text":"${draft.text}"`);
      await noSecrets("3", "For a request that a session refused");

      t.about = "8";
      for (const each of [client, older]) {
        texts.push(await useEveryTool(t, each, () => ({})));
        await log.line({ tool: "list_drafts", user: each.user });
      }
      await client.postCall("save_draft", draft, withToken({ scope: READ }));
      await (await client.postCall("save_draft", { text: draft.text })).readToEnd();
      await (await client.probe("POST", {}, `?access_token=${deployment.token(user)}`)).readToEnd();
      deployment.isStoreDown = true;
      await (await client.postCall("save_draft", draft)).readToEnd();
      await noSecrets("8", "While the tools ran");
    },
  },
]);
