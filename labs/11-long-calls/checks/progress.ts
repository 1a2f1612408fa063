import {
  anyId,
  brief,
  checkGroup,
  legacy,
  paramsSent,
  show,
  textOf,
} from "../../../grader/author.ts";
import { givesUp, newLink, newSlowServer, PROGRESS, WANTS_PROGRESS } from "./fixtures.ts";

const PAGE = "basic/utilities/progress";

export const progress = checkGroup({ category: "primitives", about: "6" }, [
  {
    id: "progress",
    title: "Progress goes out under the request's own token",
    points: 3,
    rule: legacy(
      `${PAGE}#progress-flow`,
      "A progress notification repeats the token of its request.",
    ),
    nudge: 'Where does the token come from? Are 0 and "" tokens?',
    outline:
      "Read `context.meta.progressToken`. Unless it is a string or an integer, return a function that does nothing. Otherwise remember the last `progress` sent, starting at -Infinity. For a report that is above it, call `context.notify` with PROGRESS and { ...report, progressToken }.",
    async run(t) {
      const server = await newSlowServer(t, {});
      const wire = await server.client();
      const wanted: object[] = [];
      for (const progressToken of [t.random.name(), t.random.int(1000, 9999), 0, ""]) {
        const call = await server.call(wire, { _meta: { progressToken } });
        const reports = [
          { progress: t.random.int(1, 9), total: undefined },
          { progress: 10.5, total: t.random.int(20, 99), message: t.random.text() },
        ];
        await call.report(...reports);
        wanted.push(...reports.map((report) => ({ ...report, progressToken })));
        const got = await paramsSent(t, wire, PROGRESS);
        t.assert(
          got.length === wanted.length,
          `The handler has made ${wanted.length} reports, but ${got.length} were sent.`,
        );
        t.match(got, wanted, "The progress");
        await call.succeeds();
      }
    },
  },
  {
    id: "progress-unasked",
    title: "Without a token, no progress is sent",
    category: "wire-fidelity",
    points: 2,
    rule: legacy(
      `${PAGE}#behavior-requirements`,
      "Progress names only a token that an active request supplied.",
    ),
    nudge: "A handler reports whether or not anyone asked. What should happen to those reports?",
    outline: "Unless the token is a string or an integer, return a function that does nothing.",
    async run(t) {
      const server = await newSlowServer(t, {});
      const wire = await server.client();
      await (await server.call(wire, { _meta: { progressToken: t.random.name() } })).report({
        progress: 1,
      });
      await wire.expect(PROGRESS);
      for (const _meta of [
        undefined,
        {},
        ...[null, 1.5, true, {}].map((progressToken) => ({ progressToken })),
      ]) {
        const call = await server.call(wire, { _meta });
        await call.report({ progress: 2 });
        await call.succeeds();
      }
      const [, unasked] = await paramsSent(t, wire, PROGRESS);
      t.assert(
        !unasked,
        "This request supplied no token (a string or an integer), so it should get no progress.",
        unasked,
      );
    },
  },
  {
    id: "progress-rises",
    title: "A report that does not rise is dropped, and each call counts for itself",
    category: "wire-fidelity",
    points: 2,
    rule: legacy(`${PAGE}#progress-flow`, "The progress value increases with each notification."),
    nudge:
      "Where can you keep the last value sent, if two calls run at once? What is it before the first report?",
    outline:
      "Keep `let reached = -Infinity` inside `progressReporter`, and raise it only when you send.",
    async run(t) {
      const server = await newSlowServer(t, {});
      const wire = await server.client();
      const n = t.random.int(10, 50);
      const ahead = await server.call(wire, { _meta: { progressToken: t.random.name() } });
      const behind = await server.call(wire, { _meta: { progressToken: t.random.name() } });
      const values = [0, 0, n, n, n - 5, n - 2, n + 0.25, n + 0.5, 100];
      t.note(`One handler reports ${values.join(", ")}. Then the other reports 1`);
      await ahead.report(...values.map((progress) => ({ progress })));
      await behind.report({ progress: 1 });
      const sent = (await paramsSent(t, wire, PROGRESS)).map(
        (params) => textOf(params?.progress) || show(params?.progress),
      );
      t.match(
        sent.join(", "),
        [0, n, n + 0.25, n + 0.5, 100, 1].join(", "),
        "The progress that was sent",
      );
    },
  },
  {
    id: "progress-routed",
    title: "The client gives each caller the progress of its own call",
    points: 3,
    about: "7",
    rule: legacy(
      `${PAGE}#progress-flow`,
      "A token is a string or an integer, and unique among active requests.",
    ),
    nudge: "`link.watch` gives you every notification. How do you recognize those of this call?",
    outline:
      "Make a new token with `randomUUID`. With `link.watch`, give `onProgress` the params of each PROGRESS that has this token. Then request with `options` and `_meta: { ...params?._meta, progressToken }` in a copy of the params. Stop watching in a `finally`.",
    async run(t) {
      const link = await newLink(t, { progress: true });
      const one = await link.call(WANTS_PROGRESS, { trace: t.random.name() });
      const other = await link.call(WANTS_PROGRESS);
      const withToken = { _meta: { progressToken: anyId } };
      const [first, second] = [one, other].map(
        ({ request }) =>
          t.match(request.params, withToken, "The params of tools/call")._meta.progressToken,
      );
      t.assert(first !== second, "Two running requests have the same token.", other.request);

      const report = (progress: number) => ({ progress, total: 9, message: t.random.text() });
      const [a, b, c] = [report(0), report(1), report(2)];
      one.sendProgress(a);
      other.sendProgress(b);
      link.wire.notify(PROGRESS, { progressToken: t.random.name(), progress: 5 });
      link.wire.notify("notifications/other", { progressToken: first, progress: 7 });
      one.sendProgress(c);
      await other.succeeds();
      await one.succeeds();
      t.match(one.reports, [a, c], "What the first caller heard");
      t.match(other.reports, [b], "What the second caller heard");
      await givesUp(t, await link.call({ ...WANTS_PROGRESS, signal: true }));
    },
  },
  {
    id: "progress-ends",
    title: "A caller gets no progress after its call has ended",
    points: 1,
    about: "7",
    rule: brief("The client stops watching when the request ends, with a result or an error."),
    nudge: "`link.watch` returns something. Is it called when the request fails?",
    outline: "`try { return await link.request(...) } finally { stop() }`",
    async run(t) {
      const link = await newLink(t, { progress: true });
      const [good, bad] = [await link.call(WANTS_PROGRESS), await link.call(WANTS_PROGRESS)];
      const dropped = await link.call({ ...WANTS_PROGRESS, signal: true });
      for (const call of [good, bad, dropped]) call.sendProgress({ progress: 1 });
      await good.succeeds();
      await bad.fails();
      await givesUp(t, dropped);
      for (const call of [good, bad, dropped]) call.sendProgress({ progress: 2 });
      await t.settle();
      t.match(good.reports, [{ progress: 1 }], "What the caller of the good call heard");
      t.match(bad.reports, [{ progress: 1 }], "What the caller of the failed call heard");
      t.match(dropped.reports, [{ progress: 1 }], "What the caller who gave up heard");
      // One watcher that serves all calls of the link is as good as one for each call.
      const left = Number(await link.remote.watchers());
      t.assert(left <= 1, `All calls have ended, but ${left} listeners still watch the link.`);
    },
  },
]);
