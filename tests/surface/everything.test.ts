import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { describeSurface } from "../../solutions/09-surface/surface.ts";
import { renderSurface } from "../../solutions/09-surface/surface-map.ts";
import { publishedServer } from "../support/servers.ts";

test("the reference maps server-everything", async () => {
  const client = new Client({ name: "mcplab-test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ ...publishedServer("everything"), stderr: "ignore" }),
  );
  // The server adds a tool once the handshake is over, so let it get that far.
  await client.ping();

  const { claims, has, features } = await describeSurface(client);

  expect(claims).toEqual(
    expect.arrayContaining(["tools.listChanged", "resources.subscribe", "prompts", "logging"]),
  );
  expect(has.tools).toEqual(expect.arrayContaining(["echo", "get-sum"]));
  expect(has.prompts).toContain("simple-prompt");
  // The SDK's own listing shares no paging or counting with the reference.
  const { tools } = await client.listTools();
  const { resources } = await client.listResources();
  const { resourceTemplates } = await client.listResourceTemplates();
  const { prompts } = await client.listPrompts();
  expect(has).toEqual({
    tools: tools.map(({ name }) => name),
    resources: resources.map(({ uri }) => uri),
    resourceTemplates: resourceTemplates.map(({ uriTemplate }) => uriTemplate),
    prompts: prompts.map(({ name }) => name),
  });
  expect(features).toEqual({
    tools: { standing: "backed", count: tools.length },
    resources: { standing: "backed", count: resources.length + resourceTemplates.length },
    prompts: { standing: "backed", count: prompts.length },
  });
});

test("a printed map keeps a server's words as text", () => {
  const absent = { standing: "absent", count: 0 } as const;
  const printed = renderSurface({
    claims: [],
    has: { tools: ["a\n\u001b[2Jb"], resources: null, resourceTemplates: null, prompts: [] },
    features: { tools: { standing: "undeclared", count: 1 }, resources: absent, prompts: absent },
  });
  expect(printed).toContain(
    'without a claim: careful clients will never look\n  "a\\n\\u001b[2Jb"',
  );
});
