import { brief, type Check } from "../../../grader/author.ts";
import { YES } from "./client.ts";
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
    id: "send-fails",
    title: "A message that fails ends the call with a tool error",
    category: "error-codes",
    points: 1,
    about: "3",
    rule: brief("If the mail service fails, the work stops there, with a tool error."),
    nudge: "Would the model tell the user that everyone has the message?",
    outline: "Await each `mail.send`, and let its rejection leave the handler.",
    run: inEras(MODERN, SENDING, async (_t, client, mailer) => {
      for (const done of [0, 1]) {
        const draft = await client.readyDraft(3);
        const call = await client.askToSend(draft);
        mailer.hold();
        call.answer(YES);
        if (done) await (await mailer.nextJob("the first message")).finish();
        await (await mailer.nextJob("a message")).fail();
        await mailer.mustRest("A message failed, and then another was sent.");
        await client.toolError(call, "The mail service failed");
        await client.refusesHandle(SEND, draft.draft_id, "Sending this draft has started before");
      }
    }),
  },
];
