// Given: `node mcplab run tasks` first shows your server alone. Then your client follows a task to
// its end, and gives up on another.

import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "../02-server/server.ts";
import { CONFIRM_FORM, elicit } from "../12-ask-the-client/confirm.ts";
import { ELICIT } from "../12-ask-the-client/questions.ts";
import { eavesdrop } from "../15-round-trips/eavesdrop.ts";
import { declareTasks } from "./extension.ts";
import { followingTasks } from "./task-client.ts";
import { asTask, withTasks } from "./task-server.ts";

const server = new Server({ info: { name: "ci", version: "1.0.0" }, capabilities: { tools: {} } });
server.tools.add({ name: "release", inputSchema: { type: "object" } }, (_args, context) =>
  asTask(context, async (task) => {
    await sleep(450, undefined, { signal: task.signal });
    const { content } = await elicit(task, "The tests pass. Publish?", CONFIRM_FORM);
    return { content: [{ type: "text", text: content?.confirm ? "Published" : "Held back" }] };
  }),
);

const plainLink = eavesdrop(
  withTasks(server, { pollIntervalMs: 300 }),
  declareTasks({ elicitation: {} }),
);

console.log("Your server alone starts a task, which asks a question and is then cancelled:\n");
const { taskId } = await plainLink.request("tools/call", { name: "release" });
await sleep(500);
for (const method of ["tasks/get", "tasks/cancel", "tasks/get"]) {
  await plainLink.request(method, { taskId });
}

const link = followingTasks(
  plainLink,
  new Map([[ELICIT, () => ({ action: "accept", content: { confirm: true } })]]),
);

console.log("Your client (TODOs 7-9), with a caller who waits:\n");
console.log("It got", JSON.stringify(await link.request("tools/call", { name: "release" })));

console.log("\nA caller who gives up:\n");
const signal = AbortSignal.timeout(100);
const failure = await link.request("tools/call", { name: "release" }, { signal }).catch(String);
await sleep(50);
console.log("It got", failure);
// The timers that expire the tasks would keep the process running for an hour.
process.exit(0);
