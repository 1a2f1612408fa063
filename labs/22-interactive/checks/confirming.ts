import {
  accept,
  anyText,
  brief,
  type Check,
  containing,
  DECLINE,
  DISMISS,
  type Tester,
  type ToolCall,
} from "../../../grader/author.ts";
import { type Draft, someAddresses, YES } from "./client.ts";
import { BOTH, inEras, LEGACY, LIFETIME_MS, MODERN } from "./mailer.ts";

/** The TODOs that send_draft runs through. */
export const SENDING = ["1", "2", "3"];
export const SEND = "send_draft";

export function mustShow(t: Tester, call: ToolCall, { text, recipients }: Draft): void {
  const { message } = t.match(call.asked.at(-1), { message: anyText }, "The question");
  const lacking = [text, ...recipients].find((part) => !message.includes(part));
  if (lacking !== undefined) t.match({ message }, { message: containing(lacking) }, "The question");
}

export const confirming: Check[] = [
  {
    id: "asks-first",
    title: "send_draft shows the user what it is about to send",
    category: "permission-gating",
    points: 2,
    about: "3",
    rule: brief("The question shows the text and every recipient, with a form for `confirm`."),
    nudge:
      "`ctx.mcpReq.elicitInput` works in 2025-11-25 only. What does the brief's example return?",
    outline:
      "While there is no answer, return `inputRequired({ inputRequests: { send: inputRequired.elicit({ message, requestedSchema: confirmation }) } })`. Build the message from the draft.",
    run: inEras(BOTH, ["2", "3"], async (t, client, mailer) => {
      await client.mustDescribe(SEND, { draft_id: "string" });
      const draft = await client.readyDraft(3);
      const call = await client.askToSend(draft);
      const requestedSchema = { properties: { confirm: { type: "boolean" } } };
      t.match(call.asked[0], { message: anyText, requestedSchema }, "The question");
      mustShow(t, call, draft);
      await mailer.mustHaveSent("Before the user has answered");
    }),
  },
  {
    id: "yes-sends",
    title: "After a yes, each recipient gets the message",
    category: "primitives",
    points: 3,
    about: "3",
    rule: brief("A confirmed draft goes from its owner to each recipient, in order."),
    nudge: "Your handler runs again from the top when the answer comes. Is the draft still there?",
    outline:
      "Read `acceptedContent(inputResponses, key, confirmation)?.confirm`. If it is true, call `mail.send` through `forEachAddress`, and return `toolResult({ sent })`.",
    run: inEras(LEGACY, SENDING, async (t, client, mailer) => {
      const other = await mailer.connect(client.era, t.random.name());
      const [first, second] = [await client.readyDraft(3), await client.readyDraft(1)];
      const theirs = await other.readyDraft();
      await client.send(first);
      await mailer.mustHaveSent("After the yes", first);
      await mailer.remote.setConnected(other.user, true);
      await other.send(theirs);
      await client.send(second);
      await mailer.mustHaveSent("After two more", first, theirs, second);
    }),
  },
  {
    id: "no-is-final",
    title: "A no ends the call, sends nothing and keeps the draft",
    category: "permission-gating",
    points: 3,
    about: "3",
    rule: brief("`decline`, `cancel` and `confirm: false` end the call with `sent: 0`."),
    nudge: "`acceptedContent` gives undefined both before the question and after a no.",
    outline:
      'Ask only if `inputResponse(inputResponses, key).kind` is "missing". For any answer but a yes, return `toolResult({ sent: 0 })` and leave the draft alone.',
    run: inEras(BOTH, SENDING, async (_t, client, mailer) => {
      const draft = await client.readyDraft();
      for (const [answer, why] of [
        [DECLINE, "The user declined"],
        [DISMISS, "The user closed the question"],
        [accept({ confirm: false }), "The user answered confirm: false"],
      ] as const) {
        const call = await client.askToSend(draft);
        call.answer(answer);
        await call.next();
        await mailer.mustHaveSent(`${why}. After that`);
        await client.fields(call, { sent: 0 }, why);
      }
      await client.send(draft);
      await mailer.mustHaveSent("After a new call and a yes", draft);
    }),
  },
  {
    id: "only-yes",
    title: "An answer that is only nearly a yes sends nothing",
    category: "permission-gating",
    points: 1,
    about: "3",
    rule: brief("Only `accept` with `confirm: true` sends."),
    nudge: "The answer comes from the client, and nothing has checked it against your form.",
    outline: "Give `acceptedContent` the schema as its third argument, and then test `confirm`.",
    run: inEras(MODERN, SENDING, async (_t, client, mailer) => {
      const draft = await client.readyDraft();
      for (const answer of [
        accept(),
        accept({}),
        accept({ confirm: "false" }),
        accept({ confirm: "true" }),
        accept({ confirm: 1 }),
        { ...YES, ...DECLINE },
        { ...YES, ...DISMISS },
        { ...YES, action: "later" },
      ]) {
        const call = await client.askToSend(draft);
        call.answer(answer);
        await call.next();
        await mailer.mustHaveSent(`After the answer ${JSON.stringify(answer)}`);
      }
      await client.send(await client.readyDraft());
    }),
  },
  {
    id: "cannot-ask",
    title: "A client that cannot show the form gets nothing sent",
    category: "permission-gating",
    points: 1,
    about: "3",
    rule: brief("If the client cannot ask the user, the call fails and sends nothing."),
    nudge: "Is a user who could not be asked a user who agreed?",
    outline: "Return `inputRequired` whatever the client can do. The SDK then makes the call fail.",
    run: inEras(BOTH, SENDING, async (t, client, mailer) => {
      const draft = await client.readyDraft();
      for (const capabilities of [{}, { elicitation: { url: {} } }]) {
        const plain = await mailer.connect(client.era, client.user, capabilities);
        const call = plain.call(SEND, { draft_id: draft.draft_id });
        const response = await call.response("This client cannot show a form");
        await mailer.mustHaveSent("With a client that cannot show a form");
        const succeeds = "The user could not be asked, so the call should fail.";
        t.assert(response.error || response.result?.isError, succeeds, response);
      }
      await client.send(draft);
    }),
  },
  {
    id: "send-guards",
    title: "send_draft checks the draft before it asks, and again after",
    category: "security",
    points: 2,
    about: "3",
    rule: brief("An unknown, expired, empty or foreign draft is a tool error, with no question."),
    nudge: "The user may take longer to answer than the draft has left. Is asking a change?",
    outline: "Start the handler with `findDraft`, in every round. Do not renew the draft here.",
    run: inEras(LEGACY, SENDING, async (t, client, mailer) => {
      const [draft, empty] = [await client.readyDraft(), await client.readyDraft(0)];
      const other = await mailer.connect(client.era, t.random.name());
      for (const theirs of [draft, empty]) await other.refusesForeign(SEND, theirs);
      const { draft_id } = empty;
      await client.toolError(client.call(SEND, { draft_id }), "The draft has no recipients");
      await client.add(empty, someAddresses(t, 1));

      await mailer.pass(LIFETIME_MS - 1);
      await client.send(empty);
      const declined = await client.askToSend(draft);
      declined.answer(DECLINE);
      await declined.next();
      const call = await client.askToSend(draft);
      await mailer.pass(1);
      call.answer(YES);
      await client.toolError(call, "The draft expired while the question was open");
      await client.refusesHandle(SEND, draft.draft_id, "The draft has expired");
      await mailer.mustHaveSent("With one draft confirmed in time", empty);
    }),
  },
];
