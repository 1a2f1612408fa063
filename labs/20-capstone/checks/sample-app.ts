// Runs in the child: an application that the student has never seen, on the student's library.

import { once } from "node:events";
import { Server } from "../../02-server/server.ts";
import { log } from "../../11-long-calls/logging.ts";
import { progressReporter } from "../../11-long-calls/progress.ts";
import { inputRequired } from "../../15-round-trips/rounds.ts";
import { asTask } from "../../16-tasks/task-server.ts";
import type { Application } from "../application.ts";
import { assemble } from "../capstone-server.ts";

/** What the grader's seed decides. */
export interface Seeds {
  /** Turns up in every answer. */
  word: string;
  ttlMs: number;
  secret?: string;
}

const ANYTHING = { type: "object" } as const;
const MARKED = {
  ...ANYTHING,
  properties: { region: { type: "string", "x-mcp-header": "Region" } },
};
const NAME_FORM = { ...ANYTHING, properties: { name: { type: "string" } }, required: ["name"] };
const VISIBLE = ["echo", "greet", "hold", "job", "peek", "report", "route", "touch"];

export function sampleApp({ word, ttlMs, secret }: Seeds) {
  const server = new Server({
    info: { name: word, version: "1.0.0" },
    capabilities: { tools: { listChanged: true }, resources: {}, prompts: {}, logging: {} },
    allow: [...VISIBLE, "late"],
  });
  const { tools, resources, prompts } = server;
  const say = (text: unknown) => ({
    content: [{ type: "text" as const, text: `${word}: ${text}` }],
  });
  const tool = (name: string, inputSchema: typeof ANYTHING = ANYTHING) => ({ name, inputSchema });
  let stopped = 0;

  tools.add(tool("echo"), ({ text }) => say(text));
  tools.add(tool("route", MARKED), ({ region }) => say(region));
  tools.add(tool("hidden", MARKED), () => say("This should never run"));
  tools.add(tool("greet"), (_args, { round }) => {
    const { content } = round?.responses.who ?? {};
    if (content) return say(`${round?.state} ${(content as { name: string }).name}`);
    const who = {
      method: "elicitation/create",
      params: { message: word, requestedSchema: NAME_FORM },
    };
    return inputRequired({ who }, "Hello");
  });
  tools.add(tool("peek"), async (_args, { ask }) => say(JSON.stringify(await ask("roots/list"))));
  tools.add(tool("job"), ({ text }, context) => asTask(context, () => say(text), "required"));
  tools.add(tool("hold"), async (_args, context) => {
    progressReporter(context)({ progress: 1 });
    await once(context.signal, "abort");
    return say(++stopped);
  });
  tools.add(tool("report"), (_args, context) => {
    log(context, "warning", word);
    return say(`${stopped} stopped`);
  });
  tools.add(tool("touch"), ({ uri, addTool }) => {
    if (addTool) tools.add(tool("late", MARKED), ({ region }) => say(region));
    else service.resourceUpdated(String(uri));
    return say("touched");
  });
  resources.templates.add({ uriTemplate: "notes://{title}", name: "note" }, (uri, { title }) => ({
    contents: [{ uri, text: `${word}: ${title}` }],
  }));
  prompts.add({ name: "ask", arguments: [{ name: "topic" }] }, ({ topic }) => ({
    messages: [{ role: "user", content: { type: "text", text: `${word}: ${topic}` } }],
  }));

  const application: Application = {
    server,
    suggest: ({ argument }, { signal }) => (signal.aborted ? [] : [`${argument.value}${word}`]),
    hints: { "resources/read": { ttlMs } },
    pageSize: 3,
    secret,
  };
  const service = assemble(application);
  return { application, service };
}
