// Given: what the conformance suite's `tasks-*` scenarios call.
// The server must be wrapped in `withTasks` and in `withRoundTrips`, in either order.

import { setTimeout as sleep } from "node:timers/promises";
import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import type { Server } from "../02-server/server.ts";
import { type ToolHandler, toolError } from "../02-server/tools.ts";
import { answersTo } from "../15-round-trips/round-trip-server.ts";
import { type InputRequest, inputRequired } from "../15-round-trips/rounds.ts";
import type { Work } from "../16-tasks/extension.ts";
import { asTask } from "../16-tasks/task-server.ts";
import { filledIn, formFor, says } from "./fixtures-round-trips.ts";

const TEXT = { type: "string" };
const NAME = formFor("name", "Your name, please");

const ask = (context: Context, { method, params }: InputRequest) => context.ask(method, params);

/** A handler that has no way to answer but a task. */
function onlyAsTask(work: Work): ToolHandler {
  return (_args, context) => asTask(context, work, "required");
}

export function addTaskFixtures(server: Server): void {
  const add = (name: string, description: string, properties: JsonObject, handler: ToolHandler) =>
    server.tools.add({ name, description, inputSchema: { type: "object", properties } }, handler);

  add("greet", "Greets at once", { name: TEXT }, ({ name = "you" }) => says(`Hello, ${name}!`));

  add(
    "slow_compute",
    "Takes as many seconds as you say",
    { seconds: { type: "number", minimum: 0, maximum: 3600 }, label: TEXT },
    ({ seconds = 0, label = "the job" }, context) =>
      asTask(context, async ({ signal }) => {
        await sleep(Number(seconds) * 1000, undefined, { signal });
        return says(`Finished ${label}`);
      }),
  );

  add(
    "failing_job",
    "Reports a failure after a second",
    {},
    onlyAsTask(({ signal }) => sleep(1000, toolError("The job failed, as it should"), { signal })),
  );

  add(
    "protocol_error_job",
    "Ends in a JSON-RPC error",
    {},
    onlyAsTask(() => {
      throw new RpcError(ErrorCode.InternalError, "The job broke down, as it should");
    }),
  );

  add("confirm_delete", "Asks, and deletes nothing", { filename: TEXT }, (args, context) => {
    const question = formFor("confirm", `Delete ${args.filename ?? "the file"}?`, "boolean");
    const work: Work = async (task) =>
      says(`Confirmed: ${filledIn(await ask(task, question), "confirm")}`);
    return asTask(context, work, "required");
  });

  add(
    "multi_input",
    "Has two questions open at once",
    {},
    onlyAsTask(async (task) => {
      const confirm = formFor("confirm", "Go ahead?", "boolean");
      const [who, yes] = await Promise.all([ask(task, NAME), ask(task, confirm)]);
      return says(`${filledIn(who, "name")} said ${filledIn(yes, "confirm")}`);
    }),
  );

  add("test_tool_with_task", "Asks for a name, then starts a task", {}, (_args, context) => {
    const answers = answersTo(context, { user_name: NAME });
    if (!answers) return inputRequired({ user_name: NAME });
    const greeting = says(`Hello, ${filledIn(answers.user_name, "name")}!`);
    return asTask(context, () => greeting, "required");
  });
}
