// What the labs' checks cannot see: their given code, and the two labs stacked on each other.

import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { fakeClock } from "../../grader/rig/harness/fake-clock.ts";
import { Server } from "../../solutions/02-server/server.ts";
import { Client } from "../../solutions/03-client/client.ts";
import { MemoryTransport } from "../../solutions/03-client/memory.ts";
import { serve } from "../../solutions/03-client/serve.ts";
import { withCancellation } from "../../solutions/11-long-calls/cancellation.ts";
import { decodeCursor, encodeCursor } from "../../solutions/11-long-calls/cursors.ts";
import {
  acceptSessions,
  complete,
  longCallLink,
  subscribe,
} from "../../solutions/11-long-calls/long-calls.ts";
import { withPages } from "../../solutions/11-long-calls/pages.ts";
import { withUpdates } from "../../solutions/11-long-calls/resource-updates.ts";
import { withAsking } from "../../solutions/12-ask-the-client/asking.ts";
import { confirmed } from "../../solutions/12-ask-the-client/confirm.ts";
import { withDeclaredOnly } from "../../solutions/12-ask-the-client/declared.ts";
import { answersFor, capabilitiesFor } from "../../solutions/12-ask-the-client/offers.ts";

const info = { name: "test", version: "1.0.0" };
const SEED = { seed: 11, numRuns: 50 };
const newServer = () => new Server({ info, capabilities: { tools: {}, resources: {} } });

/** Both labs on both ends, stacked as docs/library.md shows. */
async function connect(service, offers = {}) {
  const { clock, advance } = fakeClock();
  const [near, far] = MemoryTransport.pair();
  const fromServer = [];
  far.tap = (text) => fromServer.push(JSON.parse(text));
  const sessions = acceptSessions(withDeclaredOnly(service));
  const accept = withCancellation(
    withAsking(sessions, (way) => longCallLink(way, undefined, clock)),
  );
  const serving = serve(accept, far);
  const link = longCallLink(near, answersFor(offers));
  const client = new Client(link, { info, capabilities: capabilitiesFor(offers) });
  await client.initialize();
  return { client, fromServer, advance, serving };
}

describe("cursors", () => {
  test("any key comes back, and only in its own list", () => {
    const property = fc.property(fc.string({ unit: "binary" }), (key) => {
      const cursor = encodeCursor("tools/list", key);
      expect(decodeCursor("tools/list", cursor)).toBe(key);
      expect(decodeCursor("prompts/list", cursor)).toBeUndefined();
    });
    fc.assert(property, SEED);
  });

  test("a value that was never encoded is no cursor", () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => decodeCursor("tools/list", value) === undefined),
      SEED,
    );
  });

  test("any list arrives whole, at any page size", async () => {
    const names = fc.uniqueArray(fc.string({ unit: "binary", maxLength: 3 }), { maxLength: 12 });
    const property = fc.asyncProperty(names, fc.integer({ min: 1, max: 5 }), async (all, size) => {
      const server = newServer();
      for (const name of all) server.tools.add({ name, inputSchema: { type: "object" } }, vi.fn());
      const { client } = await connect(withPages(server, size));
      expect((await client.listTools()).map(({ name }) => name).sort()).toEqual(all.toSorted());
    });
    await fc.assert(property, SEED);
  });

  test.each([0, 1.5, Number.NaN])("a page size of %s is refused", (size) => {
    expect(() => withPages(newServer(), size)).toThrow(/one item or more/);
  });
});

describe("the client's helpers", () => {
  test("subscribe hears updates until it is undone", async () => {
    const service = withUpdates(newServer());
    const { client, fromServer } = await connect(service);
    const unsubscribe = await subscribe(client, "a://b");
    service.resourceUpdated("a://b");
    await unsubscribe();
    service.resourceUpdated("a://b");
    expect(fromServer.filter(({ method }) => method)).toMatchObject([{ params: { uri: "a://b" } }]);
  });

  test("they ask for nothing that the server did not declare", async () => {
    const { client, fromServer } = await connect(newServer());
    await expect(subscribe(client, "a://b")).rejects.toThrow(/not declared/);
    await expect(complete(client, {})).rejects.toThrow(/not declared/);
    expect(fromServer).toHaveLength(1);
  });
});

describe("a question that the person leaves open", () => {
  async function asked() {
    const server = newServer();
    const deed = vi.fn();
    server.tools.add(
      { name: "erase", inputSchema: { type: "object" } },
      confirmed(() => "Erase?", deed),
    );
    const fillForm = vi.fn(() => new Promise(() => {}));
    const ends = await connect(server, { fillForm });
    const caller = new AbortController();
    const call = ends.client.callTool("erase", {}, { signal: caller.signal });
    await vi.waitFor(() => expect(fillForm).toHaveBeenCalled(), { interval: 1 });
    const withdrawal = {
      method: "notifications/cancelled",
      params: { requestId: ends.fromServer[1].id },
    };
    return { ...ends, deed, call, caller, withdrawal };
  }

  test("is withdrawn when its call is cancelled", async () => {
    const { client, fromServer, call, caller, withdrawal, deed } = await asked();
    caller.abort();
    await expect(call).rejects.toThrow();
    await client.link.request("ping");
    expect(fromServer.slice(2)).toMatchObject([withdrawal, { result: {} }]);
    expect(deed).not.toHaveBeenCalled();
  });

  test("is withdrawn when its time is up, and the call fails", async () => {
    const { fromServer, advance, call, withdrawal, deed } = await asked();
    await advance(60_000);
    expect(await call).toMatchObject({ isError: true });
    expect(fromServer[2]).toMatchObject(withdrawal);
    expect(deed).not.toHaveBeenCalled();
  });

  test("ends when the client leaves", async () => {
    const { client, serving, call, deed } = await asked();
    await Promise.all([expect(call).rejects.toThrow(/closed/), client.close()]);
    await serving.answered();
    expect(deed).not.toHaveBeenCalled();
  });
});

describe("a question that the client cannot answer reaches nobody", () => {
  const form = (properties) => ({ message: "?", requestedSchema: { type: "object", properties } });
  test.each([
    [
      "an undeclared mode",
      "elicitation/create",
      { mode: "url", message: "?", url: "https://a.invalid" },
    ],
    ["a nested form", "elicitation/create", form({ address: { type: "object" } })],
    ["a form without a schema", "elicitation/create", { message: "?" }],
    ["a prompt without maxTokens", "sampling/createMessage", { messages: [] }],
  ])("%s", async (_name, method, params) => {
    const person = vi.fn();
    const answers = answersFor({ fillForm: person, sampler: { approve: person, model: person } });
    await expect(async () => answers.get(method)(params)).rejects.toMatchObject({ code: -32602 });
    expect(person).not.toHaveBeenCalled();
  });
});
