import {
  anyText,
  type Json,
  matches,
  modernMeta,
  type Remote,
  satisfying,
  show,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { OFFERS_ALL, type Question } from "../../15-round-trips/checks/questions.ts";
import type { Ending } from "../../15-round-trips/checks/rig.ts";
import type * as Harness from "./harness.ts";

export const INVALID_PARAMS = -32602;
export const MISSING_CAPABILITY = -32021;
export const EXTENSION = { extensions: { "io.modelcontextprotocol/tasks": {} } };
export const FOLLOWS_TASKS = { ...OFFERS_ALL, ...EXTENSION };

const SPECIFICATION =
  "https://github.com/modelcontextprotocol/ext-tasks/blob/e434597/specification/draft/tasks.md";

export const extension = (anchor: string, says: string) => ({
  says,
  url: `${SPECIFICATION}#${anchor}`,
});

/** What `tasks/update` and `tasks/cancel` answer: nothing about the task. */
export const ACKNOWLEDGED = { resultType: "complete", taskId: undefined, status: undefined };

export function atTime(ms: number) {
  const expected = show(new Date(ms).toISOString());
  return satisfying(expected, (it) => typeof it === "string" && Date.parse(it) === ms);
}

export async function newServer(t: Tester, options: { limit?: number } = {}) {
  const timing = { ttlMs: t.random.int(100, 900) * 1000, pollIntervalMs: t.random.int(200, 900) };
  const born = Date.UTC(2026, 8, t.random.int(1, 28));
  const remote = await t.harness<typeof Harness>().createServer({ ...timing, ...options }, born);

  async function connect(subject?: string) {
    const wire = t.wire("server", { name: subject });
    const { deliver, hangUp } = await remote.connect(wire.receive, subject);
    return Object.assign(wire.connect(deliver), { hangUp });
  }

  async function client(subject?: string, capabilities: object = FOLLOWS_TASKS) {
    return Object.assign(await connect(subject), { meta: modernMeta(capabilities) });
  }

  /** A tool that hands its work to `asTask`. */
  async function tool(need?: Harness.Need) {
    const name = t.random.name();
    const runs: Remote<Harness.Strings>[] = [];
    await remote.add(name, need, (strings) => runs.push(strings as never));
    return {
      name,
      runs,
      /** The run that the latest call has started. */
      async work(count = 1) {
        await t.settle();
        const message = `The work of ${name} should have started ${count} times, not ${runs.length}.`;
        t.assert(runs.length === count, message);
        return puppet(t, runs[count - 1] as Remote<Harness.Strings>);
      },
    };
  }

  /** Starts a task whose work waits for the grader. */
  async function task(wire: Wire, need?: Harness.Need) {
    const { name, work } = await tool(need);
    const created = await wire.result("tools/call", { name });
    t.match(created, { resultType: "task", taskId: anyText }, "The result of tools/call");
    const { taskId } = created;
    return {
      name,
      created,
      taskId,
      work: await work(),
      /** Polls once, and insists on the pattern. */
      async is(pattern: Json) {
        const seen = await wire.result("tasks/get", { taskId });
        t.match(seen, { resultType: "complete", taskId, ...pattern }, "The result of tasks/get");
        return seen;
      },
      async acknowledges(method: string, params?: Json) {
        const result = await wire.result(method, { taskId, ...params });
        t.match(result, ACKNOWLEDGED, `The result of ${method}`);
        await t.settle();
      },
    };
  }

  return {
    ...timing,
    born,
    remote,
    connect,
    client,
    tool,
    task,
    advance(ms: number) {
      t.note(`${ms} ms pass`);
      return remote.advance(ms);
    },
  };
}

function puppet(t: Tester, strings: Remote<Harness.Strings>) {
  return {
    ...strings,
    async finish(ending: Ending) {
      t.note(`the work ends: ${show(ending)}`);
      await strings.finish(ending);
      await t.settle();
    },
    /** Has the work ask. `answer` is what it will get. */
    async ask({ request }: Question) {
      t.note(`the work asks ${request.method}`);
      const answer = strings.ask(request.method, request.params);
      await t.settle();
      return { answer };
    },
  };
}

/** A server with one client and one task that is still working. */
export async function running(t: Tester, subject?: string) {
  const server = await newServer(t);
  const wire = await server.client(subject);
  return { server, wire, task: await server.task(wire) };
}

/** The key under which a polled task shows this question. */
export function keyOf(t: Tester, polled: Json, { request }: Question): string {
  const shown = Object.entries(polled.inputRequests ?? {});
  const found = shown.find(([, each]) => matches(each, request));
  return found?.[0] ?? t.fail(`inputRequests should hold ${show(request)}.`, polled);
}
