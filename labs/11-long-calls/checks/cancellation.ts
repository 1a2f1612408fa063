import {
  brief,
  checkGroup,
  legacy,
  paramsSent,
  type Received,
  someError,
  someToolResult,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import { CANCELLED, CUSTOM, cancel, newSlowServer } from "./fixtures.ts";
import type { SlowRun } from "./harness-server.ts";

const PAGE = "basic/utilities/cancellation";

async function cancellable(t: Tester) {
  const server = await newSlowServer(t, { cancellation: true });
  return { server, wire: await server.client() };
}

async function stillHeard(t: Tester, wire: Wire, call: Pick<Received<SlowRun>, "notify">) {
  const params = { text: t.random.text() };
  await call.notify(CUSTOM, params);
  await t.settle();
  t.assert(
    wire.all({ params }).length === 1,
    "A signal alone does not finish a request, so what its handler sends should still go out, once.",
  );
}

export const cancellation = checkGroup({ category: "lifecycle" }, [
  {
    id: "cancel",
    title: "A cancelled call is told to stop, and gets no response",
    points: 3,
    about: "8 cancel",
    rule: legacy(
      `${PAGE}#behavior-requirements`,
      "The receiver stops the work and sends no response. This lab requires it.",
    ),
    nudge:
      "Two things can finish a request: its response, and `cancel`. How can either one resolve the same promise?",
    outline:
      "In `run`, return a new Promise. Make an AbortController, and join its signal with `extras.signal` by `AbortSignal.any`. Write a `finish` that works only once: it sets a flag, deletes the entry from `this.running` and resolves. Write a `send` that tests the flag. Store { controller, finish }, call `this.inner.handle` with { ...extras, signal, send }, and pass its response to `finish`. `cancel` calls `finish()`, and then aborts.",
    async run(t) {
      const { server, wire } = await cancellable(t);
      await (await server.call(wire)).succeeds();
      for (const id of [t.random.name(), 0]) {
        const call = await server.call(wire, { id });
        t.assert(!(await call.isAborted()), "The handler's signal fired before any cancellation.");
        wire.never({ id }, "This request was cancelled, so it should get no response.");
        await cancel(t, wire, id);
        t.assert(
          await call.isAborted(),
          "The request was cancelled, but its handler's signal did not fire.",
        );
        const open = await wire.remote.unfinished();
        t.assert(
          open === 0,
          "`handle` should resolve at once for a cancelled request, but it waits for the handler.",
        );
        await call.finish({ returns: someToolResult(t) });
      }
    },
  },
  {
    id: "side-by-side",
    title: "A slow call blocks no other, and a cancellation stops only its own call",
    points: 3,
    about: "8 cancel",
    rule: legacy(
      `${PAGE}#behavior-requirements`,
      "A cancellation names one request of its own sender.",
    ),
    nudge: '7 and "7" are two ids, and another client may have a 7 too.',
    outline: "Make one controller for each request, and key `this.running` by the id as it is.",
    async run(t) {
      const { server, wire } = await cancellable(t);
      const otherWire = await server.client();
      const id = t.random.int(1000, 9999);
      const cancelled = await server.call(wire, { id });
      const lookalike = await server.call(wire, { id: String(id) });
      const ofOtherClient = await server.call(otherWire, { id });
      await wire.result("ping");
      await (await server.call(wire)).succeeds();

      await cancel(t, wire, id);
      t.assert(await cancelled.isAborted(), `The signal of request ${id} did not fire.`);
      t.assert(!(await lookalike.isAborted()), `Cancelling ${id} also stopped request "${id}".`);
      t.assert(
        !(await ofOtherClient.isAborted()),
        "One client's cancellation stopped another's request.",
      );
      await ofOtherClient.succeeds();
      await lookalike.succeeds();
    },
  },
  {
    id: "cancel-too-late",
    title: "A late, unknown or malformed cancellation is ignored",
    points: 2,
    about: "8 cancel",
    rule: legacy(
      `${PAGE}#timing-considerations`,
      "Both ends cope with a cancellation that arrives too late.",
    ),
    nudge: "Is an answered request still in `this.running`?",
    outline:
      "Delete the entry when the request finishes, and let `cancel` do nothing if it finds none.",
    async run(t) {
      const { server, wire } = await cancellable(t);
      const done = await server.call(wire);
      await done.succeeds();
      const running = await server.call(wire);
      for (const id of [done.id, t.random.name(), undefined, {}]) await cancel(t, wire, id);
      wire.notify(CANCELLED);
      await wire.result("ping");
      t.assert(
        !(await done.isAborted()),
        "The signal of an answered request fired: it is still in `this.running`.",
      );
      t.assert(!(await running.isAborted()), "A request was stopped that nobody had cancelled.");
      await running.succeeds();
    },
  },
  {
    id: "silent-afterwards",
    title: "A request that is answered or cancelled sends nothing more",
    category: "wire-fidelity",
    points: 3,
    about: "8 run",
    rule: legacy(
      "basic/utilities/progress#implementation-notes",
      "Progress stops once its request is over. This lab stops all of a request's messages.",
    ),
    nudge: "A handler may leave a timer behind, or send a message from its abort listener.",
    outline:
      "Give the request a `send` that tests a `finished` flag, and in `cancel` finish before you abort.",
    async run(t) {
      const { server, wire } = await cancellable(t);
      const [answered, cancelled] = [await server.call(wire), await server.call(wire)];
      const refused = await server.call(wire);
      const early = { text: t.random.text() };
      for (const call of [answered, cancelled]) await call.notify(CUSTOM, early);
      t.match(await paramsSent(t, wire, CUSTOM), [early, early], "What the running handlers sent");

      await answered.succeeds();
      await answered.notify(CUSTOM, { when: "after the answer" });
      await refused.finish({ refuses: someError(t) });
      await wire.responseTo(refused.id, "tools/call");
      await refused.notify(CUSTOM, { when: "after the error response" });
      await cancelled.notifyOnAbort(CUSTOM, { when: "as the signal fires" });
      await cancel(t, wire, cancelled.id);
      await cancelled.notify(CUSTOM, { when: "after the cancellation" });
      const [, , late] = await paramsSent(t, wire, CUSTOM);
      t.assert(
        !late,
        `The handler sent this ${textOf(late?.when)}, and it should have been dropped.`,
        late,
      );
      await cancelled.send({ jsonrpc: "2.0", id: t.random.name(), method: "ping" });
      wire.never(
        { method: "ping" },
        "The handler of a cancelled call sent this request, and it should have been dropped.",
      );
    },
  },
  {
    id: "extras-kept",
    title: "The transport's own `send`, `signal` and other extras still work",
    category: "transport",
    points: 2,
    about: "8 run",
    rule: brief(
      "The wrapper keeps the extras that it is given. Labs 13, 14 and 17 depend on that.",
    ),
    nudge: "Over HTTP, each request has a stream of its own, which may break.",
    outline:
      "Pass `{ ...extras, signal, send }`, where `signal` includes `extras.signal` and `send` prefers `extras.send`.",
    async run(t) {
      const server = await newSlowServer(t, { cancellation: true });
      const marker = t.random.name();
      const wire = await server.client({ marker, signal: true, send: true });
      const [cancelled, dropped] = [await server.call(wire), await server.call(wire)];
      t.assert(
        dropped.marker === marker,
        "A field of the extras did not reach the handler's context.",
      );
      await dropped.notify(CUSTOM, { text: t.random.text() });
      const sent = await wire.expect(CUSTOM);
      const throughExtras = await wire.remote.sentThroughExtras();
      t.assert(
        throughExtras === 1,
        "This should have gone through the request's `extras.send`.",
        sent,
      );

      await cancel(t, wire, cancelled.id);
      t.assert(
        await cancelled.isAborted(),
        "With an `extras.signal`, a cancellation no longer fires the handler's signal.",
      );
      t.assert(!(await dropped.isAborted()), "Cancelling one request also stopped another.");
      await cancelled.notify(CUSTOM, { when: "after the cancellation" });
      wire.never(
        { params: { when: "after the cancellation" } },
        "`extras.send` should go silent too, once the request is finished.",
      );
      await wire.remote.abort();
      t.assert(
        await dropped.isAborted(),
        "`extras.signal` fired, but the handler's signal did not.",
      );
      t.assert(
        (await wire.remote.unfinished()) === 1,
        "`extras.signal` finished the request. Only its response or a cancellation should.",
      );
      await stillHeard(t, wire, dropped);
      await dropped.succeeds();
    },
  },
  {
    id: "closing",
    title: "Closing the connection stops every call, and a last answer still goes out",
    points: 1,
    about: "8 run",
    rule: brief("`close` fires the signal of each running request, but finishes none."),
    nudge: "A stdio client may close its end and still read. `close` is given: what does it use?",
    outline: "Put your controller in `this.running`, and do not finish a request when it aborts.",
    async run(t) {
      const { server, wire } = await cancellable(t);
      const call = await server.call(wire);
      t.note("The connection is closed");
      await wire.remote.close();
      t.assert(await call.isAborted(), "The connection closed, but the signal did not fire.");
      await stillHeard(t, wire, call);
      await call.succeeds();
    },
  },
]);
