import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";

test.each([
  ["1.x", Client1, Transport1],
  ["2.x", Client2, Transport2],
])(
  "the %s client's own stdio transport works with `run stdio`",
  async (_line, Client, Transport) => {
    const client = new Client({ name: "test", version: "1.0.0" });
    onTestFinished(() => client.close());
    const args = ["bin/mcplab.js", "run", "stdio", "--solution"];
    await client.connect(new Transport({ command: process.execPath, args, stderr: "ignore" }));

    await client.callTool({ name: "save_note", arguments: { title: "a b", text: "é🦉" } });
    const { contents } = await client.readResource({ uri: "notes://a%20b" });
    expect(contents).toMatchObject([{ text: "é🦉" }]);
  },
);
