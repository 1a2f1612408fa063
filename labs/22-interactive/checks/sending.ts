import { brief, type Check } from "../../../grader/author.ts";
import { someAddresses, YES } from "./client.ts";
import { SEND, SENDING } from "./confirming.ts";
import { inEras, LEGACY, MODERN } from "./mailer.ts";

export const sending: Check[] = [
  {
    id: "send-progress",
    title: "Sending reports progress, one message at a time",
    category: "primitives",
    points: 1,
    about: "3",
    rule: brief("send_draft works through its recipients as check_addresses does."),
    nudge: "You have written this loop once already.",
    outline:
      "Await `forEachAddress(ctx, recipients, (to) => mail.send({ from: user, to, text }))`.",
    run: inEras(MODERN, SENDING, async (t, client, mailer) => {
      const [draft, progressToken] = [await client.readyDraft(3), t.random.name()];
      const call = await client.askToSend(draft, { _meta: { progressToken } });
      mailer.hold();
      call.answer(YES);
      for (const done of draft.recipients.keys()) {
        const job = await mailer.nextJob(`message number ${done + 1}`);
        await mailer.mustRest(
          "A message started while another was on its way. Send one at a time.",
        );
        await client.mustHaveProgress(progressToken, done, 3);
        const [early] = client.wire.all({ id: call.id, method: undefined });
        t.assert(!early, "The call has ended, but its messages are still being sent.", early);
        await job.finish();
      }
      await client.fields(call, { sent: 3 }, "The user has confirmed");
      await client.mustHaveProgress(progressToken, 3, 3);
    }),
  },
  {
    id: "cancel-stops-sending",
    title: "After a cancellation, no further message goes out",
    category: "lifecycle",
    points: 2,
    about: "1 forEachAddress",
    rule: brief("After a cancellation, no work starts and no progress is sent."),
    nudge: "`mail.send` takes no signal, and ends as usual. What does your loop do next?",
    outline:
      "Call `signal.throwIfAborted()` before each address, and send no progress if `signal.aborted`.",
    run: inEras(LEGACY, SENDING, async (t, client, mailer) => {
      for (const [done, progressToken] of [undefined, t.random.name()].entries()) {
        const draft = await client.readyDraft(4);
        const call = await client.askToSend(draft, { _meta: { progressToken } });
        mailer.hold();
        call.answer(YES);
        if (done) await (await mailer.nextJob("the first message")).finish();
        const job = await mailer.nextJob("a message");
        client.cancel(call);
        await t.settle();
        await job.finish();
        await mailer.mustRest("The client cancelled the call, and then another message was sent.");
        if (progressToken) await client.mustHaveProgress(progressToken, done, 4);
        t.about = "3";
        await client.refusesHandle(SEND, draft.draft_id, "Sending this draft has started before");
        t.about = undefined;
      }
    }),
  },
  {
    id: "sends-apart",
    title: "Drafts that are sent together keep their own progress, cancellation and failure",
    category: "lifecycle",
    points: 1,
    about: "3",
    rule: brief("Calls may overlap. None waits for another, or disturbs it."),
    nudge: "Do the calls of send_draft share a queue, a flag or a counter?",
    outline: "Keep all that a call needs inside its handler, and await only its own messages.",
    run: inEras(MODERN, SENDING, async (t, client, mailer) => {
      mailer.hold();
      const begin = async () => {
        const [draft, progressToken] = [await client.readyDraft(), t.random.name()];
        const call = await client.askToSend(draft, { _meta: { progressToken } });
        call.answer(YES);
        return { call, progressToken, job: await mailer.nextJob("this draft's first message") };
      };
      const [cancelled, kept, failing] = [await begin(), await begin(), await begin()];
      const checking = client.call("check_addresses", { addresses: someAddresses(t, 1) });
      await (await mailer.nextJob("a look-up beside the messages")).finish();
      await client.fields(checking, { unknown: [] });
      client.cancel(cancelled.call);
      await failing.job.fail();
      await client.toolError(failing.call, "The mail service failed");
      await cancelled.job.finish();
      await mailer.mustRest("A call that was cancelled or has failed sent another message.");
      mailer.hold(false);
      await kept.job.finish();
      await client.fields(kept.call, { sent: 2 }, "The user has confirmed");
      await client.mustHaveProgress(kept.progressToken, 2, 2);
    }),
  },
  {
    id: "send-fails",
    title: "A message that fails ends the call with a tool error",
    category: "error-codes",
    points: 1,
    about: "3",
    rule: brief("If the mail service fails, the work stops there, with a tool error."),
    nudge: "Would the model tell the user that everyone has the message?",
    outline: "Await each `mail.send`, and let its rejection leave the handler.",
    run: inEras(MODERN, SENDING, async (t, client, mailer) => {
      for (const done of [0, 1]) {
        const [draft, progressToken] = [await client.readyDraft(2), t.random.name()];
        const call = await client.askToSend(draft, { _meta: { progressToken } });
        mailer.hold();
        call.answer(YES);
        if (done) await (await mailer.nextJob("the first message")).finish();
        await (await mailer.nextJob("a message")).fail();
        await mailer.mustRest("A message failed, and then another was sent.");
        await client.toolError(call, "The mail service failed");
        await client.mustHaveProgress(progressToken, done, 2);
        await client.refusesHandle(SEND, draft.draft_id, "Sending this draft has started before");
      }
    }),
  },
];
