import {
  accept,
  brief,
  checkGroup,
  DECLINE,
  DISMISS,
  fieldsOf,
  modern,
  type ToolCall,
} from "../../../grader/author.ts";
import type { Draft } from "../settings.ts";
import type { Client } from "./client.ts";
import { Deployment, READ, WRITE } from "./deployment.ts";

const task = "TODO 7 in draft-tools.ts";
const LIFETIME_SECONDS = 5 * 60;

/** The params of the retry in which a user says yes to the question of this call. */
export function confirmationOf({ round }: ToolCall, { title }: Draft) {
  const keys = Object.keys(fieldsOf(round?.inputRequests));
  const inputResponses = Object.fromEntries(keys.map((key) => [key, accept({})]));
  const { requestState } = fieldsOf(round);
  return { name: "delete_draft", arguments: { title }, inputResponses, requestState };
}

/** Sends a retry that must delete nothing. An error and a new question are both right. */
export async function retry(client: Client, params: object): Promise<void> {
  await (await client.post(client.compose("tools/call", params))).readToEnd();
}

export const confirmations = checkGroup({ category: "security", about: "7" }, [
  {
    id: "two-instances",
    title: "One instance asks, and another takes the answer",
    task,
    category: "transport",
    points: 3,
    rule: brief("Any instance can serve any request of a client of 2026-07-28."),
    nudge: "Two instances share no variable. What do they share?",
    outline: "Give the codec `key: settings.stateKey`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("modern");
      let other = await deployment.start();
      const draft = deployment.give(client.user);
      for (const answer of [DECLINE, DISMISS, accept({})]) {
        deployment.mustHave(client.user, draft, "The user did not confirm, but the draft is gone.");
        const call = await client.askedToDelete(draft);
        t.note("the next request goes to the other instance");
        [client.instance, other] = [other, client.instance];
        await client.answers(call, answer, "Another instance of the same server asked");
      }
      deployment.mustLack(client.user, draft, "The user confirmed, but the draft is still there.");
    },
  },
  {
    id: "state-owner",
    title: "A confirmation counts only for the user who was asked",
    task,
    points: 3,
    rule: brief("Request state from another user deletes nothing. A renewed token may answer."),
    nudge: "The signature shows that your server made the state. Does it show for whom?",
    outline:
      "Give the codec `bind: ownerOf`. It then refuses state that was made for another user.",
    async run(t) {
      const deployment = new Deployment(t, { ownersMatter: true });
      const [asked, other] = [
        await deployment.connect("modern"),
        await deployment.connect("modern"),
      ];
      const draft = deployment.give(asked.user);
      const theirs = deployment.give(other.user, { title: draft.title });
      const call = await asked.askedToDelete(draft);
      t.note("the other user sends that state");
      await retry(other, confirmationOf(call, draft));
      deployment.mustHave(other.user, theirs, "A user deleted a draft with another user's state.");
      deployment.mustHave(
        asked.user,
        draft,
        "A user deleted another's draft with that one's state.",
      );
      asked.useToken({
        exp: deployment.seconds + 7200,
        scope: `${WRITE} ${READ} openid`,
        client_id: undefined,
      });
      await asked.answers(call, accept({}), "The same user answers with a renewed token");
      deployment.mustLack(asked.user, draft, "The user confirmed, but the draft is still there.");
    },
  },
  {
    id: "state-lifetime",
    title: "A confirmation counts for five minutes",
    task,
    points: 2,
    rule: brief("Request state is good for five minutes."),
    nudge: "The codec has a lifetime of its own, unless you give it one.",
    outline: "Give the codec `ttlSeconds: 5 * 60`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("modern");
      const [early, late] = [deployment.give(client.user), deployment.give(client.user)];
      const calls = [await client.askedToDelete(early), await client.askedToDelete(late)] as const;
      await deployment.passTime(LIFETIME_SECONDS - 1);
      await client.answers(calls[0], accept({}), "The question is under five minutes old");
      await deployment.passTime(2);
      await retry(client, confirmationOf(calls[1], late));
      deployment.mustHave(client.user, late, "An answer after five minutes deleted the draft.");
    },
  },
  {
    id: "state-forged",
    title: "Only this server's own state, for this very draft, confirms",
    task,
    points: 2,
    rule: modern(
      "basic/patterns/mrtr#server-requirements-basic-workflow",
      "A server protects request state from changes, and rejects state that fails verification.",
    ),
    nudge: "A key in the source code is no secret. And does the tool still compare the title?",
    outline: "Sign with `settings.stateKey`, and keep `requestState: { verify }` and `wasAsked`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("modern");
      const draft = deployment.give(client.user, {
        title: `${t.random.text().padEnd(300, "-")}énd`,
      });
      const similar = [
        draft.title.toUpperCase(),
        `${draft.title} `,
        draft.title.slice(0, -1),
        draft.title.normalize("NFD"),
      ];
      const others = similar.map((title) => deployment.give(client.user, { title }));
      const genuine = confirmationOf(await client.askedToDelete(draft), draft);
      // The two keys differ only at their ends, so that all of a key has to count.
      client.instance = await deployment.start({ stateKey: `${deployment.setup.stateKey}2` });
      const foreign = confirmationOf(await client.askedToDelete(draft), draft);
      client.instance = await deployment.start();

      await retry(client, foreign);
      deployment.mustHave(
        client.user,
        draft,
        "State that was signed with another key was accepted.",
      );
      await retry(client, { ...genuine, requestState: undefined });
      deployment.mustHave(client.user, draft, "An answer with no state deleted the draft.");
      for (const other of others) {
        await retry(client, { ...genuine, arguments: { title: other.title } });
        deployment.mustHave(client.user, other, "The state for one draft deleted another draft.");
      }
      await retry(client, genuine);
      deployment.mustLack(client.user, draft, "Another instance's genuine state deleted nothing.");
    },
  },
]);
