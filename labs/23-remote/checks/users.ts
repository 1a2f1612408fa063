import {
  AUTHORIZATION,
  accept,
  brief,
  type Check,
  deferred,
  handled,
  modern,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type { Draft } from "../settings.ts";
import { type Client, reveals } from "./client.ts";
import { confirmationOf } from "./confirmations.ts";
import { Deployment, ERAS, READ, WRITE } from "./deployment.ts";

const OWN_DRAFTS = brief(
  "A user sees and changes only the drafts whose owner is the token's `sub`.",
);
const SCOPE_CHALLENGE = modern(
  `${AUTHORIZATION}#runtime-insufficient-scope-errors`,
  "A call that needs more scope gets 403, with a challenge that names the scope.",
);

/** The tool's result must have the caller's own draft, and not the other user's. */
export async function seesOnly(t: Tester, client: Client, tool: string, own: Draft, other: Draft) {
  const result = await client.call(tool);
  const who = show(client.user);
  t.assert(!reveals(result, other), `${tool} showed ${who} another user's draft.`, result);
  const lacks = `${tool} did not show ${who} the draft that the store has for exactly that owner.`;
  t.assert(reveals(result, own), lacks, result);
}

export const users: Check[] = [
  {
    id: "own-drafts",
    title: "Each user has drafts of their own, with every tool and in both revisions",
    category: "security",
    points: 3,
    about: "5",
    task: "TODO 5 in draft-tools.ts",
    rule: OWN_DRAFTS,
    nudge: "Two users may have the same client, and one user may have several clients and tokens.",
    outline:
      "Return `userOf(ctx.http?.authInfo)`. The tools get it only if you pass `{ authInfo }` to `handler.fetch` and to each `handleRequest`.",
    async run(t) {
      const deployment = new Deployment(t, { ownersMatter: true });
      deployment.proofreader.isInstant = true;
      const other = await deployment.connect("modern");
      const theirs = deployment.give(other.user);
      await other.call("list_drafts");
      for (const era of ERAS) {
        const client = await deployment.connect(era);
        const own = { title: theirs.title, text: t.random.name() };
        await client.call("save_draft", own);
        const owner = deployment.ownerOf(own);
        if (owner !== client.user) {
          // "me" is the starter's owner. Any other name comes from the token.
          if (owner !== "me") t.about = "2 userOf";
          t.fail(
            `save_draft should store the draft for ${show(client.user)}, not for ${show(owner)}.`,
          );
        }
        await seesOnly(t, client, "list_drafts", own, theirs);
        await seesOnly(t, client, "proofread_drafts", own, theirs);
        t.note("another instance saves a draft of this user");
        const added = deployment.give(client.user);
        await seesOnly(t, client, "list_drafts", added, theirs);
        await client.answers(await client.askedToDelete(own), accept({}));
        deployment.mustLack(client.user, own, "The user confirmed, but the draft is still there.");
        deployment.mustHave(other.user, theirs, "Another user's draft of that title is gone.");
      }
    },
  },
  {
    id: "overlapping-users",
    title: "Requests of two users that overlap stay apart",
    category: "security",
    points: 2,
    about: "5",
    task: "TODO 5 in draft-tools.ts",
    rule: OWN_DRAFTS,
    nudge: "Between your gate and the tool there is an `await`. Other users' requests run there.",
    outline: "Keep the caller in no variable that requests share. Read it from `ctx` in each call.",
    async run(t) {
      const deployment = new Deployment(t, { ownersMatter: true });
      const quick = await deployment.connect("modern");
      const theirs = deployment.give(quick.user);
      for (const era of ERAS) {
        const slow = await deployment.connect(era);
        const own = deployment.give(slow.user);
        const body = deferred();
        slow.bodyDue = body.value;
        const slowCall = handled(seesOnly(t, slow, "list_drafts", own, theirs));
        t.note("the body of that request is slow, and another user's requests overtake it");
        // Twice, so that the slow request's token has been verified before the last of them.
        for (const _twice of [1, 2]) await seesOnly(t, quick, "list_drafts", theirs, own);
        body.put();
        await slowCall;
      }
    },
  },
  {
    id: "write-scope",
    title: "Saving and deleting need drafts:write, and reading does not",
    category: "permission-gating",
    points: 3,
    about: "6",
    task: "TODO 6 in draft-tools.ts",
    rule: SCOPE_CHALLENGE,
    nudge:
      "Two tools change drafts. The SDK skips a tool's scope check if the request came with no `authInfo`.",
    outline:
      "Add `scopeChallenge: requireScopes(WRITE_SCOPE)` beside the description of both tools.",
    async run(t) {
      const deployment = new Deployment(t);
      deployment.proofreader.isInstant = true;
      for (const era of ERAS) {
        t.about = era === "modern" ? "6" : "3";
        const client = await deployment.connect(era, undefined, { scope: READ });
        const draft = deployment.give(client.user);
        await client.call("list_drafts");
        await client.call("proofread_drafts");
        const { title } = draft;
        const calls = [
          ["save_draft", { title, text: "" }],
          ["save_draft", { title: t.random.text(), text: t.random.name() }],
          ["delete_draft", { title }],
        ] as const;
        for (const [name, args] of calls) {
          client.challenged(
            await client.postCall(name, args),
            403,
            `${name} with only ${READ}`,
            WRITE,
          );
        }
        await t.settle();
        deployment.mustHave(client.user, draft, "The call was refused, but it changed the draft.");
      }
    },
  },
  {
    id: "scope-per-request",
    title: "Each request is judged by its own token",
    category: "permission-gating",
    points: 2,
    about: "6",
    task: "TODO 6 in draft-tools.ts",
    rule: brief("What a request may do depends on its own token."),
    nudge: "After a challenge, a client gets a better token and goes on in the same session.",
    outline: "Pass each request's own `authInfo` to `handleRequest`. Keep none in the session.",
    async run(t) {
      const deployment = new Deployment(t);
      const draft = { title: t.random.text(), text: t.random.name() };
      for (const era of ERAS) {
        t.about = era === "modern" ? "6" : "3";
        const client = await deployment.connect(era, undefined, { scope: READ });
        client.useToken({ scope: `${WRITE} ${READ}` });
        const saved = await client.postCall("save_draft", draft);
        await saved.messages(`save_draft, after the user has granted ${WRITE},`);
        client.useToken({ scope: READ });
        const what = `save_draft with only ${READ}, after a token that had more,`;
        client.challenged(await client.postCall("save_draft", draft), 403, what, WRITE);
      }
      t.about = "6";
      const client = await deployment.connect("modern");
      const confirmed = confirmationOf(await client.askedToDelete(draft), draft);
      client.useToken({ scope: READ });
      const reply = await client.post(client.compose("tools/call", confirmed));
      client.challenged(reply, 403, `A confirmed delete_draft with only ${READ}`, WRITE);
    },
  },
];
