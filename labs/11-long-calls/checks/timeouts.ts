import { brief, checkGroup, legacy, show, type Tester } from "../../../grader/author.ts";
import { CANCELLED, type Call, givesUp, newLink, WANTS_PROGRESS } from "./fixtures.ts";

const PAGE = "basic/lifecycle#timeouts";

export async function stillWaits(t: Tester, call: Call, why: string): Promise<void> {
  t.assert(await call.isWaiting(), `The call has ended, although ${why}.`, call.request);
}

export async function timedOut(
  t: Tester,
  call: Pick<Call, "isWaiting" | "result"> & Partial<Call>,
  why: string,
): Promise<void> {
  t.assert(!(await call.isWaiting()), `The call is still waiting, although ${why}.`, call.request);
  const error = await t.rejection(call.result(), "A call that timed out");
  t.match(error.name, "TimeoutError", "The name of the caller's error");
}

export const timeouts = checkGroup({ category: "lifecycle", points: 2, about: "10" }, [
  {
    id: "timeout",
    title: "A call that gets no answer times out, and is cancelled",
    points: 3,
    rule: legacy(
      PAGE,
      "When the time is up, the sender cancels and stops waiting. This lab requires it.",
    ),
    nudge: "What do the Peer and TODO 9 already do when a request's signal fires?",
    outline:
      "Start two timers with `expireAfter`. Pass on the options, with a `signal` that joins `expiry.signal` and the caller's by `AbortSignal.any`. If the caller has an `onProgress`, pass one that restarts the timer of `timeoutMs` and then calls the caller's. Cancel both timers in a `finally`.",
    async run(t) {
      const link = await newLink(t, { timeouts: true, progress: true, notices: true });
      const timeoutMs = t.random.int(2000, 9000);
      t.note(
        `The first call has timeoutMs ${timeoutMs}, the second the default, the third Infinity`,
      );
      const [short, usual, patient] = [
        await link.call({ timeoutMs }),
        await link.call(),
        await link.call({ forEver: true }),
      ];
      t.assert(
        usual.request.params?._meta?.progressToken === undefined,
        "This caller passed no onProgress, yet the request asks for progress.",
        usual.request,
      );

      await link.wait(timeoutMs - 1);
      await stillWaits(t, short, "its time is not up");
      await link.wait(1);
      await timedOut(t, short, "its time is up");
      await link.wire.expect(CANCELLED, { requestId: short.request.id });
      await stillWaits(t, usual, "only another call's time was up");
      await link.wait(60_000 - timeoutMs - 1);
      await stillWaits(t, usual, "the default of 60 seconds is not up");
      await link.wait(1);
      await timedOut(t, usual, "the default of 60 seconds is up");
      await patient.succeeds();
    },
  },
  {
    id: "progress-buys-time",
    title: "Each progress report restarts the time-out",
    rule: legacy(PAGE, "Progress may reset the time-out. This lab requires it."),
    nudge: "How can this wrapper see the reports that `withProgress` gives to the caller?",
    outline:
      "Pass down an `onProgress` that cancels the timer, starts a new one, and calls the caller's.",
    async run(t) {
      const link = await newLink(t, { timeouts: true, progress: true });
      const timeoutMs = t.random.int(2000, 9000);
      t.note(`timeoutMs is ${timeoutMs}`);
      const call = await link.call({ ...WANTS_PROGRESS, timeoutMs });
      const reports = [1, 2, 3].map((progress) => ({ progress, message: t.random.text() }));
      await link.wait(timeoutMs - 1);
      for (const report of reports) {
        call.sendProgress(report);
        await link.wait(timeoutMs - 1);
        await stillWaits(t, call, `progress came ${timeoutMs - 1} ms ago`);
      }
      t.match(call.reports, reports, "What the caller's onProgress heard");
      await link.wait(1);
      await timedOut(t, call, `nothing has come for ${timeoutMs} ms`);
    },
  },
  {
    id: "total-time",
    title: "Endless progress does not keep a call open for ever",
    rule: legacy(PAGE, "A maximum time-out holds whatever the progress. This lab requires it."),
    nudge: "One of the two timers is never restarted.",
    outline: "Call `expireAfter(maxTotalMs)` once, before the request.",
    async run(t) {
      const link = await newLink(t, { timeouts: true, progress: true });
      const step = t.random.int(500, 900);
      t.note(`timeoutMs is ${2 * step}, and maxTotalMs ${4 * step}`);
      const call = await link.call({
        ...WANTS_PROGRESS,
        timeoutMs: 2 * step,
        maxTotalMs: 4 * step,
      });
      for (const progress of [1, 2, 3]) {
        await link.wait(step);
        call.sendProgress({ progress });
      }
      await link.wait(step - 1);
      await stillWaits(t, call, "progress keeps coming and maxTotalMs is not up");
      await link.wait(1);
      await timedOut(t, call, "maxTotalMs is up");
    },
  },
  {
    id: "timers-cleared",
    title: "The caller's signal still works, and no timer runs after its call",
    rule: brief("However a request ends, both of its timers are cancelled."),
    nudge: "A timer that is left running keeps a finished program alive for minutes.",
    outline: "Join the signals with `AbortSignal.any`. Cancel the latest timers in a `finally`.",
    async run(t) {
      const link = await newLink(t, { timeouts: true, progress: true });
      async function noTimers(after: string): Promise<void> {
        const left = await link.remote.runningTimers();
        t.assert(left === 0, `After ${after}, ${show(left)} of its timers still run.`);
      }
      const good = await link.call(WANTS_PROGRESS);
      t.assert(await link.remote.runningTimers(), "No timer runs on the clock during a call.");
      good.sendProgress({ progress: 1 });
      await good.succeeds();
      await noTimers("a call succeeded");

      const bad = await link.call(WANTS_PROGRESS);
      bad.sendProgress({ progress: 1 });
      await bad.fails();
      await noTimers("a call failed");

      for (const options of [{}, WANTS_PROGRESS]) {
        const error = await givesUp(t, await link.call({ ...options, signal: true }));
        t.assert(error.name !== "TimeoutError", "The caller gave up, which is no TimeoutError.");
        await noTimers("a caller gave up");
      }

      for (const limit of ["timeoutMs", "maxTotalMs"]) {
        const slow = await link.call({ signal: true, [limit]: 1000 });
        await link.wait(1000);
        await timedOut(t, slow, `its ${limit} is up (it has a signal too, and no onProgress)`);
        await noTimers(`a call ran out of its ${limit}`);
      }
    },
  },
]);
