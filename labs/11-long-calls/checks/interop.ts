import { brief, type Check, inAnyOrder, sdkTransport } from "../../../grader/author.ts";
import { newSlowServer } from "./fixtures.ts";

export const interop: Check[] = [
  {
    id: "official-client",
    title: "The official client pages, completes, gets progress and cancels",
    category: "wire-fidelity",
    points: 2,
    about: "8 cancel",
    rule: brief("With all its wrappers on, the server works with a client that you did not write."),
    nudge: "Here the server's wrappers are stacked, so each must pass on what is not its own.",
    outline:
      "Make the other server checks pass first. Then see that each wrapper keeps the params and the context.",
    async run(t) {
      const { Client } = await t.graderWork(import("@modelcontextprotocol/sdk/client/index.js"));
      const values = [t.random.name(), t.random.name()];
      const server = await newSlowServer(t, {
        pageSize: 2,
        suggest: () => values,
        logging: true,
        subscriptions: true,
        cancellation: true,
      });
      const prompts = [1, 2, 3].map(() => ({ name: t.random.name() }));
      await server.remote.add("prompts", prompts);
      const client = new Client({ name: "official", version: "1.0.0" });
      t.cleanUp(() => client.close());
      const sdk = <T>(work: Promise<T>) => t.blame(work, "The official client");
      await sdk(client.connect(sdkTransport(await server.connect())));

      const first = await sdk(client.listPrompts());
      const second = await sdk(client.listPrompts({ cursor: first.nextCursor }));
      t.match([...first.prompts, ...second.prompts], inAnyOrder(prompts), "Two pages of prompts");
      const ref = { type: "ref/prompt", name: t.random.name() } as const;
      const completed = await sdk(client.complete({ ref, argument: { name: "topic", value: "" } }));
      t.match(completed, { completion: { values } }, "The completion");
      await sdk(client.setLoggingLevel("debug"));

      const caller = new AbortController();
      const reports: unknown[] = [];
      const run = server.nextRun();
      const options = { signal: caller.signal, onprogress: (it: unknown) => reports.push(it) };
      client.callTool({ name: server.name }, undefined, options).catch(() => {});
      const call = await run;
      const report = { progress: t.random.int(1, 9), total: 10 };
      await call.report(report);
      await t.settle();
      t.match(reports, [report], "The progress that the official client heard");
      caller.abort();
      await t.settle();
      t.assert(
        await call.isAborted(),
        "The official client cancelled, but the signal did not fire.",
      );
    },
  },
];
