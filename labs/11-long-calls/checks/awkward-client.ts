import {
  awkwardIds,
  brief,
  checkGroup,
  exactly,
  handled,
  idsAlike,
  inAnyOrder,
  nearMisses,
  paramsSent,
  show,
} from "../../../grader/author.ts";
import { CANCELLED, newLink, newNoticeTransport, PROGRESS, WANTS_PROGRESS } from "./fixtures.ts";
import { items, TOOLS } from "./lists.ts";
import { stillWaits, timedOut } from "./timeouts.ts";

export const awkwardClient = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-paging",
    title: "The client pages from any start, whatever the cursors and items are",
    about: "2",
    rule: brief("A cursor is opaque, and the result has every item of every page, in order."),
    nudge: "Only the server knows what its cursors and items mean.",
    outline: "Send the caller's `params` first. Keep the items in a variable of this one request.",
    async run(t) {
      const { wire, start } = await newLink(t, { maxPages: 4 });
      async function page(cursor: unknown, tools: object[], nextCursor?: string): Promise<void> {
        const request = await wire.expect("tools/list");
        t.match(request.params?.cursor, cursor, "The cursor of this request");
        wire.reply(request, { tools, nextCursor });
      }
      async function gives(call: Promise<unknown>, tools: object[]): Promise<void> {
        t.match(
          await t.until(call, "the whole list"),
          { tools: exactly(tools) },
          "What the caller got",
        );
      }
      const [a, b, cursor] = [items(t, TOOLS, 1), items(t, TOOLS, 1), t.random.name()];
      async function twoPages(call: Promise<unknown>, from?: string, second = b): Promise<void> {
        await page(from, a, cursor);
        await page(cursor, second);
        await gives(call, [...a, ...second]);
      }
      const list = (params?: object) =>
        handled(start("tools/list", params).then((call) => call.result()));
      await twoPages(list());
      await t.awkward("the same item on two pages", () => twoPages(list(), undefined, a));
      await t.awkward("a caller that brings a cursor", () =>
        twoPages(list({ cursor: "mine" }), "mine"),
      );
      await t.awkward("a server that gives the same cursor twice", async () => {
        const call = list();
        await page(undefined, a, cursor);
        await page(cursor, [], cursor);
        await page(cursor, b);
        await gives(call, [...a, ...b]);
      });
      await t.awkward("two lists at once", async () => {
        const [one, other] = [list(), list()];
        await page(undefined, a, "one");
        await page(undefined, b, "other");
        await t.settle();
        for (const [next, tools] of [
          ["other", a],
          ["one", b],
        ] as const) {
          wire.reply(
            await wire.next({ params: { cursor: next } }, `a request with the cursor "${next}"`),
            { tools },
          );
        }
        await gives(one, [...a, ...b]);
        await gives(other, [...b, ...a]);
      });
      await t.awkward("a request with no params and no options", async () => {
        const bare = await newLink(t, { maxPages: 4, unmarked: true });
        bare.wire.on("tools/list", ({ params }) =>
          params?.cursor ? { tools: b } : { tools: a, nextCursor: cursor },
        );
        await gives(bare.remote.bare("tools/list"), [...a, ...b]);
      });
    },
  },
  {
    id: "awkward-routing",
    title: "Each call has a token of its own, and gets only the reports with that token",
    about: "7",
    rule: brief("`onProgress` gets each report with the request's own token, and nothing else."),
    nudge: "Two calls may start in the same instant, with the same params object.",
    outline:
      "Make a new token for each call, put it last in a copy of `_meta`, and compare with `===`.",
    async run(t) {
      const link = await newLink(t, { progress: true, unmarked: true });
      const earlier = await link.call(WANTS_PROGRESS);
      const call = await link.call(WANTS_PROGRESS);
      async function hears(...reports: object[]): Promise<void> {
        for (const report of reports) call.sendProgress(report);
        await t.settle();
        t.match(call.reports.splice(0), reports, "What the caller heard");
      }
      await hears({ progress: 1, total: 2 });
      await t.awkward("reports that do not rise, or that reach their total", () =>
        hears({ progress: 2, total: 2 }, { progress: 2, message: "" }, { progress: 0, total: 0 }),
      );
      await t.awkward("notifications with no params or no token", () => {
        link.wire.notify("notifications/tools/list_changed");
        link.wire.notify(PROGRESS, { progress: 3 });
        return hears({ progress: 4 });
      });
      const token = call.request.params?._meta?.progressToken;
      await t.awkward("tokens that are almost the same", () => {
        const misses = nearMisses(String(token)).map(({ value }) => value);
        const otherType = typeof token === "string" ? Number(token) : String(token);
        for (const progressToken of [...misses, otherType])
          link.wire.notify(PROGRESS, { progressToken, progress: 5 });
        return hears({ progress: 6 });
      });

      await earlier.succeeds();
      async function haveOwnTokens(params: Record<string, unknown>): Promise<void> {
        await link.remote.startAlike(5, "ping", params);
        await t.settle();
        const tokens = [
          token,
          ...link.wire.all({ method: "ping" }).map(({ params }) => params?._meta?.progressToken),
        ];
        t.assert(
          !tokens.includes(undefined),
          "A request whose caller passed onProgress has no token.",
        );
        t.assert(
          new Set(tokens).size === tokens.length,
          "Two running requests have the same token.",
        );
      }
      await t.awkward("calls that start in one instant, after another has ended", () =>
        haveOwnTokens({}),
      );
      await t.awkward("params that hold a token already", () =>
        haveOwnTokens({ _meta: { progressToken: "old" } }),
      );
      await hears({ progress: 7 });
    },
  },
  {
    id: "awkward-giving-up",
    title: "Cancellations and time-outs work for any id, a shared signal and unusual limits",
    category: "lifecycle",
    about: "9",
    rule: brief(
      "Each unanswered request but initialize is cancelled once, and each limit holds by itself.",
    ),
    nudge: "One signal may serve several requests, or may have fired before the request.",
    outline:
      "Add one listener for each request, and send the notification with no options. Always start both timers.",
    async run(t) {
      const wire = await newNoticeTransport(t);
      /** Sends these requests under one signal, answers the first few, and fires the signal. */
      async function cancels(ids: (string | number)[], method = "tools/list", answered = 0) {
        const before = wire.all({ method: CANCELLED }).length;
        const caller = await wire.remote.newCaller();
        await Promise.all(ids.map((id) => caller.send(id, method)));
        for (const id of ids.slice(0, answered)) wire.reply({ id }, {});
        await t.settle();
        if (answered === ids.length) {
          t.assert(
            !(await caller.listeners()),
            "Your code still listens to the signal of an answered request.",
          );
        }
        t.note("The signal fires");
        await caller.abort();
        const sent = (await paramsSent(t, wire, CANCELLED)).slice(before);
        const wanted = ids.slice(answered).map((requestId) => ({ requestId }));
        t.match(sent, inAnyOrder(wanted), "The list of cancellations");
      }
      const someIds = (count: number) => Array.from({ length: count }, () => t.random.name());
      await t.awkward("a tools/list, on a transport that obeys the `signal` in its options", () =>
        cancels(someIds(1)),
      );
      await t.awkward('ids such as 0, "" and -1', () =>
        cancels(awkwardIds(t).map(({ value }) => value)),
      );
      for (const method of ["ping", "initializeIndex"]) {
        await t.awkward(`the method ${method}`, () => cancels(someIds(1), method));
      }
      for (const answered of [0, 1, 3]) {
        await t.awkward(`three requests with one signal, ${answered} of them answered`, () =>
          cancels(someIds(3), "ping", answered),
        );
      }
      const { what, value: alike } = idsAlike(t);
      await t.awkward(what, () => cancels(alike, "ping", 1));

      t.about = "10";
      const link = await newLink(t, { timeouts: true, progress: true, unmarked: true });
      await t.awkward("progress of 0, twice, beside a silent call", async () => {
        const options = { ...WANTS_PROGRESS, timeoutMs: 1000 };
        const [busy, silent] = [await link.call(options), await link.call(options)];
        for (let n = 0; n < 2; n++) {
          await link.wait(999);
          busy.sendProgress({ progress: 0, total: 0 });
        }
        await timedOut(t, silent, "only another call had progress");
        await link.wait(999);
        await stillWaits(t, busy, "progress came 999 ms ago");
        await link.wait(1);
        await timedOut(t, busy, "nothing has come for 1000 ms");
      });
      for (const [options, ms] of [
        [{ timeoutMs: 0, maxTotalMs: 5000 }, 0],
        [{ maxTotalMs: 0 }, 0],
        [{ forEver: true, maxTotalMs: 5000 }, 5000],
      ] as const) {
        const limits =
          "forEver" in options ? "timeoutMs Infinity and maxTotalMs 5000" : show(options);
        await t.awkward(`the limits ${limits}`, async () => {
          const call = await link.start("ping", {}, options);
          await link.wait(ms);
          await timedOut(t, call, "its time is up");
        });
      }
      await t.awkward("a signal that has fired before the request", async () => {
        await t.rejection(link.remote.tooLate("ping"), "A call whose caller had given up");
        t.assert(
          !(await link.remote.runningTimers()),
          "The call has ended, but a timer still runs.",
        );
      });
    },
  },
]);
