import { deferred } from "../engine/converse/deferred.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import type { Action } from "./harness/handlers.ts";
import { someToolResult } from "./samples.ts";

/** A tool that runs for as long as the check likes. `add` registers it with `runUntilFinished`. */
export async function slowTool<Run extends { finish(action: Action): Promise<unknown> }>(
  t: Tester,
  add: (name: string, started: (run: Run) => unknown) => Promise<unknown>,
) {
  const name = t.random.name();
  let next = deferred<Run>();
  await add(name, (run) => next.put(run));

  /** Call it just before the tool is called. */
  function nextRun(): Promise<Run> {
    next = deferred();
    return t.until(next.value, `the handler of ${name} to start`);
  }

  /** Calls the tool, and waits until its handler is running. */
  async function call(wire: Wire, options: { id?: string | number; _meta?: object } = {}) {
    const started = nextRun();
    const id = wire.send("tools/call", { name, _meta: options._meta }, options.id);
    const run = await started;
    return {
      ...run,
      id,
      /** Lets the handler return, and checks that its result comes back. */
      async succeeds(): Promise<void> {
        const result = someToolResult(t);
        await run.finish({ returns: result });
        t.match(await wire.responseTo(id, "tools/call"), { result }, "The answer to tools/call");
      },
    };
  }

  return { name, nextRun, call };
}
