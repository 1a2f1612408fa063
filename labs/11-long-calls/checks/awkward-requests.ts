import {
  awkwardIds,
  brief,
  checkGroup,
  deferred,
  idsAlike,
  paramsSent,
  type Received,
  show,
} from "../../../grader/author.ts";
import type { Progress } from "../wrap-link.ts";
import { CANCELLED, cancel, newSlowServer, PROGRESS } from "./fixtures.ts";
import type { SlowRun } from "./harness-server.ts";

export const awkwardRequests = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-reports",
    title: "Progress works for every legal token and report",
    category: "primitives",
    about: "6",
    rule: brief("Each report that rises is sent as it is, under the token of its request."),
    nudge: "A token may be used again once its request is over, and a total is only an estimate.",
    outline:
      "Keep your one variable inside `progressReporter`, and send `{ ...report, progressToken }`.",
    async run(t) {
      const server = await newSlowServer(t, {});
      const wire = await server.client();
      async function sends(progressToken: string | number, ...reports: Progress[]): Promise<void> {
        const before = wire.all({ method: PROGRESS }).length;
        const call = await server.call(wire, { _meta: { progressToken } });
        await call.report(...reports);
        const blank = { total: undefined, message: undefined };
        const wanted = reports.map((report) => ({ ...blank, ...report, progressToken }));
        t.match((await paramsSent(t, wire, PROGRESS)).slice(before), wanted, "The progress");
        await call.succeeds();
      }
      const token = t.random.name();
      await sends(token, { progress: 5 });
      await t.awkward("a token that an earlier request had", () => sends(token, { progress: 1 }));
      await t.eachAwkward(awkwardIds(t), (id) => sends(id, { progress: 1 }));
      await t.awkward('a total of 0, and the message ""', () =>
        sends(t.random.name(), { progress: 0, total: 0, message: "" }),
      );
      await t.awkward("progress that reaches its total, and goes on", () =>
        sends(
          t.random.name(),
          { progress: 2, total: 2, message: "Done" },
          { progress: 3, total: 2 },
          { progress: 4 },
        ),
      );
    },
  },
  {
    id: "awkward-cancellation",
    title: "Any request can be cancelled, under any id and at any moment",
    category: "lifecycle",
    about: "8 cancel",
    rule: brief(
      "A request is in `this.running`, under its exact id, from the moment it is handled.",
    ),
    nudge:
      "The cancellation may be in the same chunk as its request, and a signal may have fired already.",
    outline:
      "Register before any `await`, look the id up as it is, and join signals with `AbortSignal.any`.",
    async run(t) {
      const server = await newSlowServer(t, { cancellation: true });
      const wire = await server.client();
      const unanswered = (id: unknown) =>
        wire.never({ id }, "This request was cancelled, so it should get no response.");
      async function stops(
        id: string | number,
        run: Pick<Received<SlowRun>, "isAborted" | "finish">,
      ) {
        unanswered(id);
        await cancel(t, wire, id);
        t.assert(await run.isAborted(), `The signal of request ${show(id)} did not fire.`);
        await run.finish({ throws: "Stopped" });
      }
      const cancels = async (id: string | number) => stops(id, await server.call(wire, { id }));
      const first = t.random.name();
      await cancels(first);
      await t.awkward("a second cancellation of one request", () => cancel(t, wire, first));
      await t.eachAwkward(awkwardIds(t), cancels);

      const alike = idsAlike(t);
      await t.awkward(alike.what, async () => {
        for (const [id, other] of [alike.value, alike.value.toReversed()]) {
          const call = await server.call(wire, { id });
          await cancel(t, wire, other);
          t.assert(
            !(await call.isAborted()),
            `Cancelling ${show(other)} stopped request ${show(id)}.`,
          );
          await call.succeeds();
        }
      });
      await t.awkward("a cancellation with no reason and no id", async () => {
        const call = await server.call(wire, { id: "undefined" });
        wire.notify(CANCELLED, {});
        await t.settle();
        t.assert(!(await call.isAborted()), "A request was stopped that nobody had cancelled.");
        await call.succeeds();
      });

      t.about = "8 run";
      await t.awkward("a request that is no tools/call", async () => {
        const started = deferred<Received<SlowRun>>();
        await server.remote.addSlowMethod("resources/read", started.put);
        const id = wire.send("resources/read", { uri: "notes://slow" }, t.random.name());
        await stops(id, await t.until(started.value, "the handler to start"));
      });
      await t.awkward("a cancellation right behind its request", async () => {
        const requestId = t.random.name();
        const texts = [
          wire.compose("tools/call", { name: server.name }, requestId),
          { jsonrpc: "2.0", method: CANCELLED, params: { requestId } },
        ].map((message) => JSON.stringify(message));
        for (const text of texts) wire.sent(text);
        await wire.remote.deliverTogether(texts);
        await t.settle();
        t.assert(
          (await wire.remote.unfinished()) === 0,
          "The request was not finished by its cancellation.",
        );
        unanswered(requestId);
      });
      await t.awkward("an `extras.signal` that has fired before the request", async () => {
        const late = await server.client({ signal: true });
        await late.remote.abort();
        const call = await server.call(late);
        t.assert(await call.isAborted(), "The handler's signal should have fired too.");
      });
    },
  },
]);
