// Lab 22's checks bring a mail service of their own. This is the one that a learner tries by hand.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { labServer } from "../../grader/workbench/lab-command.ts";

test.each(["legacy", "auto"])(
  "an official client (%s) and the page work together",
  async (mode) => {
    const { target } = await labServer("interactive", { solution: true });
    const client = new Client(
      { name: "test", version: "1.0.0" },
      { capabilities: { elicitation: { form: {}, url: {} } }, versionNegotiation: { mode } },
    );
    let link = "";
    client.setRequestHandler("elicitation/create", ({ params }) => {
      link = params.url ?? link;
      return params.url ? { action: "accept" } : { action: "accept", content: { confirm: true } };
    });
    await client.connect(new StdioClientTransport({ ...target, stderr: "ignore" }));
    onTestFinished(() => client.close());
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    const call = async (name, args = {}) =>
      (await client.callTool({ name, arguments: args })).structuredContent;
    const post = async (form) =>
      (await fetch(link, { method: "POST", body: new URLSearchParams(form) })).text();

    expect(await names()).toContain("send_draft");
    const { draft_id } = await call("create_draft", { text: "Hello" });
    await call("add_recipients", { draft_id, addresses: ["a@example.com"] });
    expect(await call("send_draft", { draft_id })).toEqual({ sent: 1 });

    expect(await call("connect_mailbox")).toEqual({ connected: false });
    expect(await post({ visitor: "bob", password: "x" })).toContain("You cannot use this link.");
    expect(await post({ visitor: "alice", password: "x" })).toContain("Connected.");
    expect(await call("connect_mailbox")).toEqual({ connected: true });

    expect(await post({ pause: "" })).toContain("Sending is paused.");
    expect(await names()).not.toContain("send_draft");
  },
);
