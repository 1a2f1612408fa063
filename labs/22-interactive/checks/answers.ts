// Which answers count. In 2026-07-28 they come in a request that the client writes as it likes.

import {
  anyList,
  brief,
  type Check,
  DECLINE,
  fieldsOf,
  modern,
  type ToolCall,
  textOf,
} from "../../../grader/author.ts";
import { alter, type Client, type Draft, YES } from "./client.ts";
import { mustShow, SEND, SENDING } from "./confirming.ts";
import { BOTH, inEras, MODERN } from "./mailer.ts";

/** The params that answer an open question with a yes. */
function yesTo({ round }: ToolCall) {
  const keys = Object.keys(fieldsOf(round?.inputRequests));
  const inputResponses = Object.fromEntries(keys.map((key) => [key, YES]));
  return { inputResponses, requestState: round?.requestState };
}

/** Sends a call with these params, and waits for its end or its question. */
const retry = (client: Client, { draft_id }: Draft, params: object) =>
  client.call(SEND, { draft_id }, params).next();

/** What a client can make of one draft's state for another draft, if it is only encoded. */
function rewritten(state: string, from: Draft, to: Draft): string[] {
  const swap = (text: string) => text.replaceAll(from.draft_id, () => to.draft_id);
  const recoded = (["base64url", "base64", "hex"] as const).map((encoding) =>
    state.replace(/[^.:]+/g, (part) => {
      const text = Buffer.from(part, encoding).toString();
      return swap(text) === text ? part : Buffer.from(swap(text)).toString(encoding);
    }),
  );
  return [...new Set([state, swap(state), ...recoded])];
}

export const answers: Check[] = [
  {
    id: "unasked-answer",
    title: "An answer that was never asked for does not count",
    category: "security",
    points: 3,
    about: "3",
    rule: brief("An answer counts only with the request state of its question."),
    nudge: "A first call can already carry `inputResponses`. What can only come from you?",
    outline:
      "Return `requestState: await codec.mint(value)` with the question. Ask again unless `ctx.mcpReq.requestState()` is that value.",
    run: inEras(MODERN, SENDING, async (_t, client, mailer) => {
      const [asked, unasked] = [await client.readyDraft(), await client.readyDraft()];
      const { inputResponses, requestState } = yesTo(await client.askToSend(asked));
      for (const sender of [client, await mailer.connect("legacy")]) {
        await retry(sender, unasked, { inputResponses });
        await mailer.mustHaveSent("After a yes that no question came before");
      }
      await retry(client, asked, { requestState });
      await mailer.mustHaveSent("After request state with no answer");
      await retry(client, asked, { inputResponses });
      await mailer.mustHaveSent("After a yes without the request state");
      await client.send(asked);
    }),
  },
  {
    id: "state-bound",
    title: "Request state counts only for its own draft, and only unaltered",
    category: "security",
    points: 2,
    about: "3",
    rule: modern(
      "basic/patterns/mrtr#server-requirements-basic-workflow",
      "Request state is under the client's control. A server rejects state that fails verification.",
    ),
    nudge: "The state shows that you asked something. Does it show what you asked about?",
    outline: "Put the draft's id into the minted value, and compare it with the call's `draft_id`.",
    run: inEras(MODERN, SENDING, async (t, client, mailer) => {
      const draft = await client.readyDraft();
      const twin = await client.createDraft(draft.recipients, draft.text);
      await client.askToSend(twin);
      const yes = yesTo(await client.askToSend(draft));
      const state = textOf(yes.requestState);
      await retry(await mailer.connect("modern", t.random.name()), draft, yes);
      await mailer.mustHaveSent("After another user's yes");
      for (const requestState of rewritten(state, draft, twin)) {
        await retry(client, twin, { ...yes, requestState });
        await mailer.mustHaveSent("After a yes with state that was made from another draft's");
      }
      for (const requestState of [alter(state, 4), "", draft.draft_id]) {
        await retry(client, draft, { ...yes, requestState });
        await mailer.mustHaveSent("After a yes with altered or made-up state");
      }
      await client.send(draft);
      await client.send(twin);
      await mailer.mustHaveSent("After a yes to each of two equal drafts", draft, twin);
    }),
  },
  {
    id: "draft-changed",
    title: "A yes does not cover recipients that were added after the question",
    category: "security",
    points: 2,
    about: "3",
    rule: brief("An answer counts only for the draft as the question showed it."),
    nudge: "The model can call `add_recipients` while the user reads the question.",
    outline: "Mint something that changes with the draft, such as the number of its recipients.",
    run: inEras(BOTH, SENDING, async (t, client, mailer) => {
      const draft = await client.readyDraft();
      const call = await client.askToSend(draft);
      await client.add(draft);
      // A newer question about the draft must not make the answer to the older one count.
      await (await mailer.connect(client.era)).askToSend(draft);
      call.answer(YES);
      const again = await call.next();
      await mailer.mustHaveSent("After a yes to a question that lacked one recipient");
      const latest = again ? call : await client.askToSend(draft);
      mustShow(t, latest, draft);
      await client.confirm(latest, draft);
      await mailer.mustHaveSent("After a yes to the whole draft", draft);
      await t.awkward("a recipient who is added a second time", async () => {
        const other = await client.readyDraft(1);
        const asking = await client.askToSend(other);
        const adding = client.call("add_recipients", {
          draft_id: other.draft_id,
          addresses: other.recipients,
        });
        const { recipients } = await client.fields(adding, { recipients: anyList });
        // A server may count a repeated address once. Then the draft has not changed.
        if (recipients.length === 1) return;
        asking.answer(YES);
        await asking.next();
        await mailer.mustHaveSent("After a yes to a question that showed the address once", draft);
      });
    }),
  },
  {
    id: "questions-apart",
    title: "Several questions can be open, and a retry may use a new connection",
    category: "lifecycle",
    points: 1,
    about: "3",
    rule: brief("Calls may overlap, and a retry may come on another connection of the same user."),
    nudge: "Do you remember the question in a variable that the next question overwrites?",
    outline: "Keep what you asked about in the request state, and mint it with the shared `codec`.",
    run: inEras(MODERN, SENDING, async (_t, client, mailer) => {
      const [first, second] = [await client.readyDraft(1), await client.readyDraft(3)];
      const [earlier, later] = [await client.askToSend(first), await client.askToSend(second)];
      await client.askToSend(first);

      mailer.hold();
      earlier.answer(YES);
      const job = await mailer.nextJob("the first message, after a yes to the earlier question");
      mailer.hold(false);
      const again = await mailer.connect("modern");
      const call = again.call(SEND, { draft_id: second.draft_id }, yesTo(later));
      await again.fields(call, { sent: 3 }, "The user has confirmed");
      await job.finish();
      await client.fields(earlier, { sent: 1 }, "The user has confirmed");
      await mailer.mustHaveSent("After both answers", first, second);
    }),
  },
  {
    id: "sent-once",
    title: "A draft is never sent twice",
    category: "security",
    points: 2,
    about: "3",
    rule: brief("Once sending starts, the handle no longer works."),
    nudge: "A signature does not stop a client from sending the same yes again, even at once.",
    outline: "Delete the draft before the first message, with no `await` since you found it.",
    run: inEras(MODERN, SENDING, async (_t, client, mailer) => {
      const draft = await client.readyDraft();
      const yes = yesTo(await client.askToSend(draft));
      mailer.hold();
      const calls = [1, 2].map(() => client.call(SEND, { draft_id: draft.draft_id }, yes));
      const job = await mailer.nextJob("the first message");
      mailer.hold(false);
      await client.refusesHandle("add_recipients", draft.draft_id, "The draft is being sent");
      await job.finish();
      for (const call of calls) await call.finish(() => DECLINE);
      await mailer.mustHaveSent("After the same yes twice at once", draft);
      await retry(client, draft, yes);
      await mailer.mustHaveSent("After the same yes a third time", draft);
      await client.refusesHandle(SEND, draft.draft_id, "The draft has been sent");

      const [legacy, second] = [await mailer.connect("legacy"), await client.readyDraft(1)];
      const late = await legacy.askToSend(second);
      await legacy.send(second);
      late.answer(YES);
      await late.next();
      await mailer.mustHaveSent("After a yes to each of two questions", draft, second);
    }),
  },
];
