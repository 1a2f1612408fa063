// Given: the fixtures that take their time (labs 11 and 16), and those that change a list (14).

import { setTimeout as sleep } from "node:timers/promises";
import { ErrorCode, isObject, RpcError } from "../01-json-rpc/messages.ts";
import type { ToolResult } from "../02-server/protocol.ts";
import type { Context } from "../02-server/seams.ts";
import type { Server } from "../02-server/server.ts";
import { toolError } from "../02-server/tools.ts";
import { log } from "../11-long-calls/logging.ts";
import { progressReporter } from "../11-long-calls/progress.ts";
import { CONFIRM_FORM, elicit } from "../12-ask-the-client/confirm.ts";
import { answersTo } from "../15-round-trips/round-trip-server.ts";
import { inputRequired } from "../15-round-trips/rounds.ts";
import { declaresTasks } from "../16-tasks/extension.ts";
import { asTask } from "../16-tasks/task-server.ts";
import { fromUser } from "./fixture-content.ts";
import { form, NAME_FORM, STRING, say, text, tool } from "./fixture-kit.ts";

export function addLongCalls({ tools, prompts }: Server): void {
  for (const name of ["test_tool_with_logging", "test_logging_tool"]) {
    tools.add(tool(name, "Logs three steps"), (_args, context) =>
      inThreeSteps(context, (percent) => log(context, "info", `${percent}% done`)),
    );
  }
  tools.add(tool("test_tool_with_progress", "Reports three steps"), (_args, context) => {
    const report = progressReporter(context);
    return inThreeSteps(context, (progress) => report({ progress, total: 100 }));
  });

  tools.add(tool("test_trigger_tool_change", "Changes the list of tools"), () => {
    tools.add(tool("latecomer", `Added at ${new Date().toISOString()}`), () => say("Here I am"));
    return say("The tools have changed");
  });
  tools.add(tool("test_trigger_prompt_change", "Changes the list of prompts"), () => {
    const description = `Added at ${new Date().toISOString()}`;
    prompts.add({ name: "latecomer", description }, () => fromUser(text("Here I am")));
    return say("The prompts have changed");
  });
}

export function addTasks({ tools }: Server): void {
  const SECONDS = { type: "number", minimum: 0, maximum: 3600 };
  tools.add(tool("slow_compute", "Waits", { seconds: SECONDS }), ({ seconds }, context) =>
    asTask(context, async ({ signal }) => {
      await sleep(Number(seconds) * 1000, undefined, { signal });
      return say(`Done after ${seconds} s`);
    }),
  );
  tools.add(tool("failing_job", "Runs only as a task, and reports a failure"), (_args, context) =>
    asTask(context, () => toolError("This job fails on purpose"), "required"),
  );
  tools.add(tool("protocol_error_job", "Ends in a JSON-RPC error"), (_args, context) =>
    asTask(context, () => {
      throw new RpcError(ErrorCode.InternalError, "This job breaks down on purpose");
    }),
  );
  tools.add(
    tool("confirm_delete", "Asks, then pretends to delete a file", { filename: STRING }),
    ({ filename }, context) =>
      confirming(context, [`Delete ${filename}?`], ([yes]) =>
        say(yes ? `Pretended to delete ${filename}` : `Kept ${filename}`),
      ),
  );
  tools.add(tool("multi_input", "Asks two questions at once"), (_args, context) =>
    confirming(context, ["Go left?", "Go right?"], (yeses) => say(JSON.stringify(yeses))),
  );
  tools.add(tool("test_tool_with_task", "Asks a name, then starts a task"), (_args, context) => {
    const questions = { user_name: NAME_FORM };
    const answers = answersTo(context, questions);
    if (!answers) return inputRequired(questions);
    return asTask(context, () => say(`Worked for ${JSON.stringify(answers)}`), "required");
  });
}

/** A task can wait for its answers. A 2026-07-28 call cannot, so it needs a round trip. */
function confirming(
  context: Context,
  messages: string[],
  conclude: (yeses: boolean[]) => ToolResult,
) {
  if (declaresTasks(context.client.capabilities)) {
    return asTask(context, async (task) => {
      const asking = messages.map((message) => elicit(task, message, CONFIRM_FORM));
      return conclude((await Promise.all(asking)).map(isYes));
    });
  }
  const { properties, required } = CONFIRM_FORM;
  const questions = Object.fromEntries(
    messages.map((message, index) => [`confirm${index + 1}`, form(message, properties, required)]),
  );
  const answers = answersTo(context, questions);
  return answers ? conclude(Object.values(answers).map(isYes)) : inputRequired(questions);
}

function isYes({ action, content }: { action?: unknown; content?: unknown }): boolean {
  return action === "accept" && isObject(content) && content.confirm === true;
}

async function inThreeSteps({ signal }: Context, tell: (percent: number) => void) {
  for (const percent of [0, 50, 100]) {
    tell(percent);
    await sleep(50, undefined, { signal });
  }
  return say("All three steps are done");
}
