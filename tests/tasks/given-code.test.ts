// Lab 16's given code, which no check grades.

import { expect, test } from "vitest";
import { request } from "../../solutions/01-json-rpc/jsonrpc.ts";
import { Server } from "../../solutions/02-server/server.ts";
import { CONFIRM_FORM, elicit } from "../../solutions/12-ask-the-client/confirm.ts";
import { Meta, MODERN_VERSION } from "../../solutions/14-stateless/modern.ts";
import { Stateless } from "../../solutions/14-stateless/stateless.ts";
import { TASKS } from "../../solutions/16-tasks/extension.ts";
import { asTask, withTasks } from "../../solutions/16-tasks/task-server.ts";

async function asksFirst(context) {
  const { action } = await elicit(context, "Publish?", CONFIRM_FORM);
  return { content: [{ type: "text" as const, text: action }] };
}

test("optional work that asks tells a client without the extension to declare it", async () => {
  const server = new Server({ info: { name: "test", version: "1" }, capabilities: { tools: {} } });
  server.tools.add({ name: "publish", inputSchema: { type: "object" } }, (_args, context) =>
    asTask(context, asksFirst),
  );
  const _meta = {
    [Meta.protocolVersion]: MODERN_VERSION,
    [Meta.clientCapabilities]: { elicitation: {} },
  };
  const connection = new Stateless(withTasks(server), () => {});
  const response = await connection.handle(request(1, "tools/call", { name: "publish", _meta }));
  const requiredCapabilities = { extensions: { [TASKS]: {} } };
  expect(response).toMatchObject({ error: { code: -32021, data: { requiredCapabilities } } });
});

test("in a 2025-11-25 session, the same work still asks directly", async () => {
  const client = { protocolVersion: "2025-11-25", capabilities: { elicitation: {} } };
  const context = { client, ask: async () => ({ action: "decline" }) } as never;
  expect(await asTask(context, asksFirst)).toEqual({
    content: [{ type: "text", text: "decline" }],
  });
});
