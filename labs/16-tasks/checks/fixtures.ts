import {
  type Action,
  anyText,
  connector,
  fieldsOf,
  matches,
  modernMeta,
  OFFERS_ALL,
  passTime,
  type Question,
  type Received,
  satisfying,
  show,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const INVALID_PARAMS = -32602;
export const MISSING_CAPABILITY = -32021;
export const TASKS = "io.modelcontextprotocol/tasks";
export const EXTENSION = { extensions: { [TASKS]: {} } };
export const FOLLOWS_TASKS = { ...OFFERS_ALL, ...EXTENSION };

const SPECIFICATION =
  "https://github.com/modelcontextprotocol/ext-tasks/blob/e434597/specification/draft/tasks.md";

export const extension = (anchor: string, says: string) => ({
  says,
  url: `${SPECIFICATION}#${anchor}`,
});

/** What `tasks/update` and `tasks/cancel` answer: nothing about the task. */
export const ACKNOWLEDGED = {
  resultType: "complete",
  taskId: undefined,
  status: undefined,
  inputRequests: undefined,
  result: undefined,
};

export function atTime(ms: number) {
  const expected = show(new Date(ms).toISOString());
  return satisfying(expected, (it) => typeof it === "string" && Date.parse(it) === ms);
}

export async function newServer(t: Tester, options: { limit?: number } = {}) {
  const timing = {
    ttlMs: t.random.int(100, 900) * 1000 + t.random.int(1, 999),
    pollIntervalMs: t.random.int(200, 900),
  };
  const startTime = Date.UTC(2026, 8, t.random.int(1, 28));
  const remote = await t
    .harness<typeof Harness>()
    .createServer({ ...timing, ...options }, startTime);
  const connect = connector(t, "server", remote.connect);

  async function client(subject?: string, capabilities: object = FOLLOWS_TASKS) {
    return Object.assign(await connect(subject, subject), { meta: modernMeta(capabilities) });
  }

  /** A tool that hands its work to `asTask`. */
  async function tool(need?: Harness.Need) {
    const name = t.random.name();
    const runs: Received<Harness.Run>[] = [];
    await remote.add(name, need, (run) => runs.push(run));
    return {
      name,
      runs,
      /** The run that the one call so far has started. */
      async work() {
        await t.settle();
        const [run] = runs;
        if (run && runs.length === 1) return withNotes(t, run);
        return t.fail(`The work of ${name} should have started once, not ${runs.length} times.`);
      },
    };
  }

  /** Starts a task whose work waits for the grader. */
  async function task(wire: Wire, need?: Harness.Need) {
    const { name, work } = await tool(need);
    const created = await wire.gives(
      "tools/call",
      { name },
      { resultType: "task", taskId: anyText },
    );
    const { taskId, createdAt } = created;
    return {
      name,
      created,
      taskId,
      work: await work(),
      /** Polls once, and insists on the pattern. */
      is: (pattern: object) =>
        wire.gives(
          "tasks/get",
          { taskId },
          { resultType: "complete", ...pattern, taskId, createdAt, ...timing },
        ),
      async acknowledges(method: string, params?: object) {
        await wire.gives(method, { taskId, ...params }, ACKNOWLEDGED);
        await t.settle();
      },
    };
  }

  return {
    ...timing,
    startTime,
    remote,
    connect,
    client,
    tool,
    task,
    advance: (ms: number) => passTime(t, remote, ms),
  };
}

/** A run whose steps show in the transcript, and are over when they return. */
function withNotes(t: Tester, run: Received<Harness.Run>) {
  return {
    ...run,
    async finish(action: Action) {
      t.note(`the work ends: ${show(action)}`);
      await run.finish(action);
      await t.settle();
    },
    /** Has the work ask. `answer` is what it will get. */
    async ask({ request }: Question) {
      t.note(`the work asks ${request.method}`);
      const answer = run.ask(request.method, request.params);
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

export type Task = Awaited<ReturnType<typeof running>>["task"];

/** The key under which a polled task shows this question. */
export function keyOf(t: Tester, polled: Record<string, unknown>, { request }: Question): string {
  const shown = Object.entries(fieldsOf(polled.inputRequests));
  const found = shown.find(([, each]) => matches(each, request));
  return found?.[0] ?? t.fail(`inputRequests should hold ${show(request)}.`, polled);
}
