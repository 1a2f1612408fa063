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
import { Deployment, ERAS, READ } from "./deployment.ts";

const task = "TODO 8 in draft-tools.ts";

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

  /** Waits for a line of JSON on stderr that has these fields. */
  async line(fields: object, described = show(fields, 200)): Promise<void> {
    const lines = () => this.stderr.split("\n").slice(0, -1).map(parseJson);
    while (!lines().some((line) => matches(line, fields))) {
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
      for (const era of ERAS) {
        const client = await deployment.connect(era);
        const { user } = client;
        const expected: object[] = [];
        await useEveryTool(t, client, (tool) => {
          const traceparent = someTraceparent(t);
          expected.push({ tool, user, traceparent });
          return { traceparent };
        });
        for (const fields of expected) await log.line(fields);

        const failing = client.start("delete_draft", { title: t.random.text() });
        await failing.response("No draft has that title");
        const untraced = { tool: "delete_draft", user, traceparent: oneOf(undefined, null) };
        await log.line(untraced, "the tool delete_draft, its user and no traceparent");
      }

      // In 2026-07-28 the answer comes in a call of its own.
      const client = await deployment.connect("modern");
      const draft = deployment.give(client.user);
      const confirmed = confirmationOf(await client.askedToDelete(draft), draft);
      const traceparent = someTraceparent(t);
      await retry(client, { ...confirmed, _meta: { ...client.wire.meta, traceparent } });
      await log.line({ tool: "delete_draft", user: client.user, traceparent });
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
      const texts: string[] = [];
      for (const era of ERAS) {
        const client = await deployment.connect(era);
        const { user } = client;
        texts.push(await useEveryTool(t, client, () => ({})));
        await log.line({ tool: "list_drafts", user });

        const token = (claims = {}) => bearer(deployment.token(user, claims));
        const draft = { title: t.random.text(), text: t.random.name() };
        texts.push(draft.text);
        const refused = {
          modern: () => [
            bearer(deployment.token(user, {}, newKeys().privateKey)),
            token({ aud: "https://other.test" }),
            token({ exp: deployment.seconds - 1 }),
            token({ sub: undefined }),
            token({ scope: "" }),
            { origin: "https://other.test" },
          ],
          legacy: () => [token({ scope: READ }), bearer(deployment.token(t.random.name()))],
        }[era]();
        for (const headers of refused) await client.postCall("save_draft", draft, headers);
        const path = era === "legacy" ? "/" : "";
        await client.probe("POST", NO_TOKEN, `${path}?access_token=${deployment.token(user)}`);
      }
      await t.settle();

      for (const stream of ["stderr", "stdout"] as const) {
        const printed = (secret: string) => log[stream].includes(secret);
        const parts = deployment.tokens.flatMap((token) => token.match(/.{8}/g) ?? []);
        const ends = deployment.tokens.map((token) => token.slice(-6));
        t.assert(
          ![...parts, ...ends].some(printed),
          `Your code printed a token, or a part of one, to ${stream}.`,
        );
        t.assert(!texts.some(printed), `Your code printed the text of a draft to ${stream}.`);
      }
    },
  },
]);
