import {
  anyId,
  brief,
  type Check,
  checkGroup,
  containing,
  fieldsOf,
  type JsonObject,
  show,
  type Tester,
  textOf,
  textResult,
} from "../../../grader/author.ts";
import type { Poll } from "../polls.ts";
import { CANCELLED, type Host, MODEL_CONTEXT, TOOL_RESULT, VOTE, withPollShown } from "./host.ts";
import { apps, asShown, MARKUP, optionOf, pollWithMarkup, textsOf } from "./polls.ts";

export const voting: Check[] = [
  {
    id: "votes",
    title: "A click calls vote, and the view shows the server's counts",
    category: "primitives",
    points: 3,
    about: "6",
    rule: apps("3-interactive-updates", "A view calls its server's tools with tools/call."),
    nudge: "Others vote at the same time. Where do the new counts come from?",
    outline:
      'Await `request("tools/call", { name: "vote", arguments: { poll_id, option_id } })`, and pass the result to `showResult`.',
    run: withPollShown(
      6,
      async (t, host, [poll]) => {
        await host.mustShow(poll);
        const [unasked] = host.wire.all(VOTE);
        t.assert(!unasked, "The view voted, although nobody had clicked.", unasked);
        for (const at of [2, 2, 0]) {
          t.note("Somebody else votes for the first option.");
          await t.transcript.routine(() => host.server.vote(poll, 0));
          await host.vote(poll, at);
          await host.mustShow(poll);
        }
      },
      { inBothEras: true },
    ),
  },
  {
    id: "votes-in-shown-poll",
    title: "A vote names the poll that is on show, by its exact ids",
    category: "primitives",
    points: 1,
    about: "6",
    rule: brief("A click votes for that option of the poll that is on show."),
    nudge: "A later result may be of another poll. And does an id survive being put in the page?",
    outline: "Let each button's listener pass its own poll and option to `vote`.",
    run: withPollShown(
      6,
      async (_t, host, [first, second, , marked]) => {
        await host.vote(first, 0);
        for (const poll of [second, marked]) {
          await host.showPoll(poll);
          await host.vote(poll, 1);
          await host.mustShow(poll);
        }
        const request = await host.startVote(marked, 0);
        host.wire.reply(request, await host.server.close(marked));
        await host.mustShow(marked);
      },
      { fourth: pollWithMarkup },
    ),
  },
  {
    id: "one-vote-at-a-time",
    title: "While a vote is on its way, a click sends nothing",
    category: "primitives",
    points: 2,
    about: "6",
    rule: brief("Until a vote is answered, no click sends another."),
    nudge: "A double click is two clicks. What if a new result is drawn in between?",
    outline:
      "Set `state.isVoting` and draw before the request, and let `draw` disable the buttons while it is set. Undo it in `finally`.",
    run: withPollShown(6, async (t, host, [poll, other, closed]) => {
      const mustNotVote = async (at: number) => {
        const [second] = await host.click(at);
        t.assert(!second, "The first vote is not answered yet, and the view sent another.", second);
      };
      for (const round of [0, 1]) {
        const request = await host.startVote(poll, round);
        await mustNotVote(round);
        await host.passTimeAndChangeTheme();
        await mustNotVote(2);
        if (round === 1) {
          t.note("Other calls of the tool end badly. Neither is the vote's answer.");
          host.wire.notify(CANCELLED, {});
          host.wire.notify(TOOL_RESULT, { ...textResult(t.random.text()), isError: true });
        }
        for (const shown of round === 0 ? [poll] : [closed, other]) {
          await host.showPoll(shown);
          await mustNotVote(2);
        }
        await host.finishVote(request, poll, round);
        await host.mustShow(poll);
      }
    }),
  },
  {
    id: "vote-fails",
    title: "A vote that fails is explained, and the user can try again",
    category: "error-codes",
    points: 3,
    about: "6",
    rule: brief("After a failed vote the view shows why, beside the poll as it was."),
    nudge: "A vote fails in two ways: the tool gives `isError`, or the host answers with an error.",
    outline:
      "Let `showResult` deal with `isError`. Catch a rejection, and show its message. In `finally`, enable the buttons again.",
    run: withPollShown(6, async (t, host, [poll, other]) => {
      for (const fail of FAILURES) {
        const reason = `Connection closed. ${t.random.text()} ${MARKUP} ${"-".repeat(600)} end`;
        const request = await host.startVote(poll, 0);
        fail(host, request, reason);
        await host.passTimeAndChangeTheme();
        const last = host.wire.all(VOTE).at(-1);
        t.assert(last === request, "The view voted again, although nobody had clicked.", last);
        t.match(await host.mustShow(poll), containing(asShown(reason)), "The view's text");
        await host.vote(poll, 1);
        const isStale = (await host.mustShow(poll)).includes(asShown(reason));
        t.assert(!isStale, "This vote was counted, but the view still shows the earlier error.");
      }

      for (const fail of FAILURES) {
        await host.showPoll(other);
        const overtaken = await host.startVote(other, 0);
        t.note("Another poll is shown before the vote fails.");
        await host.showPoll(poll);
        const reason = t.random.text();
        fail(host, overtaken, reason);
        t.match(await host.mustShow(poll), containing(asShown(reason)), "The view's text");
      }

      const request = await host.startVote(poll, 0);
      t.note("The model closes the poll, before the vote reaches the server.");
      host.wire.notify(TOOL_RESULT, await t.transcript.routine(() => host.server.close(poll)));
      const refusal = await host.server.callTool("vote", fieldsOf(request.params?.arguments));
      host.wire.reply(request, refusal);
      await host.mustSay(...textsOf(refusal));
      await host.mustShow(poll);
    }),
  },
  {
    id: "answers-by-id",
    title: "Only the answer with a request's id ends that request",
    category: "wire-fidelity",
    points: 2,
    about: "4 receive",
    rule: brief("An answer has no method, and the id of an open request of the view."),
    nudge: "The host numbers its own requests, and may use a number that the view is waiting on.",
    outline:
      "Treat a message as an answer only if it has no `method`, and look its id up in `pending`.",
    run: withPollShown(6, async (t, host, [poll, other]) => {
      const { wire } = host;
      const request = await host.startVote(poll, 0);
      await wire.result("ping", undefined, t.match(request, { id: anyId }, "This tools/call").id);
      const stray = await t.transcript.routine(() => host.server.show(other));
      // 2 and "2" are different ids.
      const similar =
        typeof request.id === "number" ? String(request.id) : `${textOf(request.id)} `;
      for (const id of [t.random.int(5000, 9999), wire.heard[0]?.id, "constructor", similar]) {
        wire.reply({ id }, stray);
        wire.refuse({ id }, -32603, t.random.text());
      }
      wire.refuse({ id: null }, -32700, t.random.text());
      await host.finishVote(request, poll, 0);
      const before = await host.mustShow(poll);
      t.note("The host answers the same request again.");
      wire.reply(request, stray);
      wire.refuse(request, -32603, t.random.text());
      t.match(
        await host.mustShow(poll),
        before,
        "The view's text, after answers that it did not wait for,",
      );
    }),
  },
];

/** The tool refuses, or the host does, or the host has a fault of its own. */
const FAILURES: ((host: Host, request: JsonObject, reason: string) => void)[] = [
  ({ wire }, request, text) =>
    wire.reply(request, {
      isError: true,
      content: ["No.", text].map((text) => ({ type: "text", text })),
    }),
  ({ wire }, request, reason) => wire.refuse(request, -32000, reason),
  ({ wire }, request, reason) => wire.refuse(request, -32603, reason),
];

function wordyPoll(t: Tester): Poll {
  const poll = pollWithMarkup(t);
  const more = ` ${"-".repeat(600)} end`;
  const options = poll.options.map((option) => ({ ...option, label: option.label + more }));
  return { ...poll, question: poll.question + more, options };
}

/** The update that a counted vote must bring, when `before` have come already. */
async function mustTellModel(t: Tester, host: Host, poll: Poll, at: number, before: number) {
  await t.settle();
  const updates = host.wire.all({ method: MODEL_CONTEXT }).slice(before);
  const [update] = updates;
  const count = `A counted vote should bring one ${MODEL_CONTEXT}, but it brought ${updates.length}.`;
  t.assert(updates.length === 1, count, updates[1]);
  const told = textsOf(update?.params).join("\n");
  for (const part of [poll.question, optionOf(poll, at).label]) {
    const lack = `The text blocks in params.content should name ${show(part.trim())}.`;
    t.assert(told.includes(part.trim()), lack, update);
  }
  return t.match(update, { id: anyId }, `This ${MODEL_CONTEXT}, a request,`);
}

export const modelContext = checkGroup({ about: "7", points: 2 }, [
  {
    id: "tells-model",
    title: "The model is told of each counted vote, and of no other",
    category: "primitives",
    rule: apps("requests-view--host", "A view informs the model with ui/update-model-context."),
    nudge: "What does the model believe if you tell it before the server has counted the vote?",
    outline:
      'After a result without `isError`, call `request("ui/update-model-context", { content: [{ type: "text", text }] })`.',
    run: withPollShown(
      7,
      async (t, host, [first, , , second]) => {
        const mustHaveTold = async (count: number, when: string) => {
          await t.settle();
          const extra = host.wire.all({ method: MODEL_CONTEXT })[count];
          t.assert(!extra, `The view sent ${MODEL_CONTEXT} ${when}.`, extra);
        };
        const request = await host.startVote(first, 1);
        await mustHaveTold(0, "before any vote was counted");
        await host.finishVote(request, first, 1);
        await mustTellModel(t, host, first, 1, 0);
        const again = await host.startVote(first, 1);
        host.wire.reply(again, { ...(await host.server.vote(first, 1)), isError: false });
        await mustTellModel(t, host, first, 1, 1);
        for (const fail of FAILURES) {
          fail(host, await host.startVote(first, 0), t.random.text());
          await mustHaveTold(2, "for a vote that failed");
        }
        await host.showPoll(second);
        const overtaken = await host.startVote(second, 0);
        t.note("Another poll is shown before the vote's answer comes.");
        await host.showPoll(first);
        await host.finishVote(overtaken, second, 0);
        await mustTellModel(t, host, second, 0, 2);
      },
      { fourth: wordyPoll },
    ),
  },
  {
    id: "model-context-optional",
    title: "Voting goes on if the host is slow to take the update, or refuses it",
    category: "error-codes",
    rule: brief("However and whenever the host answers the update, the view shows nothing of it."),
    nudge: "The vote is counted by then. What does the user think if an error appears?",
    outline: "Do not await `tellModel` in `vote`, and give its promise a `.catch`.",
    run: withPollShown(7, async (t, host, [poll]) => {
      host.wire.on(MODEL_CONTEXT, () => undefined);
      await host.vote(poll, 0);
      const slow = await mustTellModel(t, host, poll, 0, 0);
      const shown = await host.mustShow(poll);
      await host.passTime();
      t.match(await host.mustShow(poll), shown, "The view's text, while the update has no answer,");
      await host.vote(poll, 1);
      const refused = await mustTellModel(t, host, poll, 1, 1);

      const request = await host.startVote(poll, 2);
      host.wire.reply(slow, {});
      await host.finishVote(request, poll, 2);
      const before = await host.mustShow(poll);
      host.wire.refuse(refused, -32601, t.random.text());
      await host.passTime();
      t.match(await host.mustShow(poll), before, "The view's text, after the refusal,");
      await host.vote(poll, 0);
      const late = await mustTellModel(t, host, poll, 0, 3);

      host.wire.refuse(await host.startVote(poll, 1), -32000, t.random.text());
      const withMessage = await host.mustShow(poll);
      host.wire.reply(late, {});
      t.match(
        await host.mustShow(poll),
        withMessage,
        "The view's text, after the update's answer,",
      );
    }),
  },
]);
