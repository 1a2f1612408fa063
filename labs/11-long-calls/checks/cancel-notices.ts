import {
  brief,
  checkGroup,
  initializeParams,
  legacy,
  paramsSent,
  show,
  someToolResult,
} from "../../../grader/author.ts";
import { CANCELLED, newLink, newNoticeTransport } from "./fixtures.ts";

const RULES = "basic/utilities/cancellation#behavior-requirements";

export const cancelNotices = checkGroup({ about: "9" }, [
  {
    id: "cancel-notice",
    title: "When a caller gives up, the server is told which request",
    category: "lifecycle",
    points: 3,
    rule: legacy(
      "basic/utilities/cancellation#cancellation-flow",
      "A cancellation is a notification that carries the request's id.",
    ),
    nudge: "The Peer stops waiting by itself. The server knows nothing of that.",
    outline:
      "Return at once for initialize. Listen for the signal's `abort`, and store a function that removes your listener in `unanswered`, under the id. On abort, `forget` the id, and `transport.send` a CANCELLED notification with { requestId: request.id }. Catch a failure of that send.",
    async run(t) {
      const link = await newLink(t, { notices: true });
      for (let n = t.random.int(1, 5); n > 0; n--) {
        await t.transcript.routine(async () => (await link.call()).succeeds());
      }
      const dropped = await link.call({ signal: true });
      const kept = await link.call({ signal: true });
      t.note(`The caller of request ${show(dropped.request.id)} gives up`);
      await dropped.abort();
      t.match(
        await paramsSent(t, link.wire, CANCELLED),
        [{ requestId: dropped.request.id }],
        "The list of cancellations",
      );
      await t.rejection(dropped.result(), "A call whose caller gave up");
      t.note("The answer was already on its way");
      link.wire.reply(dropped.request, someToolResult(t));
      await kept.succeeds();

      const caller = await (await newNoticeTransport(t)).remote.newCaller();
      await caller.send(1, "ping");
      await caller.abort();
      await t.settle();
      t.assert(
        (await caller.listeners()) === 0,
        "Your code still listens to the signal of a cancelled request. No answer may ever come, so `forget` it.",
      );
      t.assert(
        !(await caller.isKeptUntilClose()),
        "A cancelled request is still in `unanswered`. No answer may ever come, so `forget` it.",
      );
    },
  },
  {
    id: "needless-notice",
    title: "Neither initialize nor an answered request is ever cancelled",
    category: "wire-fidelity",
    points: 2,
    rule: legacy(RULES, "Only a request still in progress may be cancelled, and never initialize."),
    nudge: "A caller may fire its signal long after the call has ended.",
    outline:
      "Return early for initialize. Put a function that removes your listener in `unanswered`, under the id.",
    async run(t) {
      const link = await newLink(t, { notices: true });
      const initialize = await link.start("initialize", initializeParams(), { signal: true });
      await link.wire.expect("initialize");
      await initialize.abort();
      const [ofInitialize] = await paramsSent(t, link.wire, CANCELLED);
      t.assert(!ofInitialize, "A client must not cancel initialize.", ofInitialize);

      const answered = await link.call({ signal: true });
      await answered.succeeds();
      await answered.abort();
      const refused = await link.call({ signal: true });
      await refused.fails();
      await refused.abort();
      const [ofAnswered] = await paramsSent(t, link.wire, CANCELLED);
      t.assert(
        !ofAnswered,
        "This request has been answered, so it cannot be cancelled.",
        ofAnswered,
      );

      await (await link.call({ signal: true })).abort();
      await link.wire.expect(CANCELLED);
    },
  },
  {
    id: "notice-undeliverable",
    title: "A cancellation that cannot be sent does not crash the host",
    category: "transport",
    points: 1,
    rule: brief("A failure to send the cancellation is ignored."),
    nudge: "Nobody awaits this `send`, and an unhandled rejection ends a Node process.",
    outline: "Add `.catch(() => {})` to the `send`.",
    async run(t) {
      const link = await newLink(t, { notices: true });
      const [first, second] = [
        await link.call({ signal: true }),
        await link.call({ signal: true }),
      ];
      await first.abort();
      await link.wire.expect(CANCELLED);
      t.note("The transport breaks, and then the second caller gives up");
      await link.remote.breakPipe();
      await second.abort();
      await t.rejection(second.result(), "A call whose caller gave up");
    },
  },
]);
