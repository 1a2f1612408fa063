// The suite calls these tools only from a client that has declared tasks.

import { expect, onTestFinished, test } from "vitest";
import { MemoryTransport } from "../../solutions/03-client/memory.ts";
import { serve } from "../../solutions/03-client/serve.ts";
import { answersFor, capabilitiesFor } from "../../solutions/12-ask-the-client/offers.ts";
import { DualEraClient } from "../../solutions/14-stateless/dual-era-client.ts";
import { retryingWithInput } from "../../solutions/15-round-trips/round-trip-client.ts";
import { acceptEveryone, assemble } from "../../solutions/20-capstone/capstone-server.ts";
import { fixtureApplication } from "../../solutions/20-capstone/fixtures.ts";

async function clientWithoutTasks(offers) {
  const application = fixtureApplication();
  const [near, far] = MemoryTransport.pair();
  serve(acceptEveryone(assemble(application), application), far);
  const client = new DualEraClient(
    near,
    { info: { name: "test", version: "1" }, capabilities: capabilitiesFor(offers) },
    { wrap: (link) => retryingWithInput(link, answersFor(offers)) },
  );
  onTestFinished(() => client.close());
  await client.initialize();
  expect(client.isModern).toBe(true);
  return client;
}

test.each([
  ["confirm_delete", "accept", "Pretended to delete a.txt"],
  ["confirm_delete", "decline", "Kept a.txt"],
  ["multi_input", "accept", "[true,true]"],
])("without tasks, %s asks in a round trip: %s", async (name, action, text) => {
  const fillForm = () => ({ action, content: { confirm: true } });
  const client = await clientWithoutTasks({ fillForm });
  const result = await client.callTool(name, { filename: "a.txt" });
  expect(result.content).toEqual([{ type: "text", text }]);
});

test.each(["confirm_delete", "multi_input"])("%s needs forms, and says so", async (name) => {
  const client = await clientWithoutTasks({});
  await expect(client.callTool(name, { filename: "a.txt" })).rejects.toMatchObject({
    code: -32021,
    data: { requiredCapabilities: { elicitation: {} } },
  });
});
