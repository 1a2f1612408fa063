import fc from "fast-check";
import { expect, test } from "vitest";
import { isVisibleTo, openView } from "../../grader/web/view-host.ts";
import { policyOf } from "../../grader/web/view-policy.ts";

const URI = "ui://test/view";
const TYPE = "text/html;profile=mcp-app";
const INITIALIZE = {
  protocolVersion: "2026-01-26",
  appInfo: { name: "test", version: "1" },
  appCapabilities: {},
};
const toolFor = (name, ui) => ({ name, _meta: { ui } });

async function open(item = {}, tool = toolFor("show", { resourceUri: URI })) {
  const calls = [];
  const server = {
    tools: async () => [
      tool,
      toolFor("for-views", { visibility: ["app"] }),
      toolFor("for-model", { visibility: ["model"] }),
    ],
    async send({ method, params }) {
      if (method === "tools/call") return { result: { count: calls.push(params.name) } };
      return { result: { contents: [{ uri: URI, mimeType: TYPE, text: "<p>", ...item }] } };
    },
  };
  const view = await openView(server, { tool, arguments: { a: 1 }, result: { content: [] } });
  const send = (message) => view.receive({ jsonrpc: "2.0", ...message }, "dark");
  return { view, calls, send };
}

test("a view gets the call and its result once, after a good handshake", async () => {
  const { view, send } = await open();
  const initialized = () => send({ method: "ui/notifications/initialized" });
  const [refusal] = await send({ id: 0, method: "ui/initialize", params: { clientInfo: {} } });
  expect(refusal).toMatchObject({ id: 0, error: { code: -32602 } });
  expect([await initialized(), view.changeTheme("light"), view.tearDown()]).toEqual([[], [], []]);
  expect([...view.problems].join()).toContain("before ui/initialize had succeeded");

  const [answer] = await send({ id: 1, method: "ui/initialize", params: INITIALIZE });
  expect(answer.result.hostContext.theme).toBe("dark");
  expect(await initialized()).toMatchObject([
    { method: "ui/notifications/tool-input", params: { arguments: { a: 1 } } },
    { method: "ui/notifications/tool-result", params: { content: [] } },
  ]);
  expect(await initialized()).toEqual([]);
});

test("a view may call only the listed tools that are visible to it", async () => {
  const { calls, send } = await open();
  const codes = [];
  for (const name of ["show", "for-views", "for-model", "unlisted", ["for-model"]]) {
    const [answer] = await send({ id: 1, method: "tools/call", params: { name } });
    codes.push(answer.error?.code);
  }
  expect(codes).toEqual([undefined, undefined, -32602, -32602, -32602]);
  expect(calls).toEqual(["show", "for-views"]);
  expect(await send({ id: 2, method: "prompts/get" })).toMatchObject([{ error: { code: -32601 } }]);
  for (const visibility of [[], "app", null]) {
    expect(isVisibleTo("app", toolFor("odd", { visibility }))).toBe(false);
  }
});

test("a resource that is no view is refused with the reason, and a blob is decoded", async () => {
  expect((await open({ mimeType: "text/html" })).view).toContain(`must be ${TYPE}`);
  expect((await open({ uri: "ui://other" })).view).toContain("no item with that URI");
  expect((await open({}, toolFor("a", { resourceUri: "file:///a" }))).view).toContain("ui://");
  expect((await open({}, { name: "plain" })).view).toBeUndefined();
  const blob = Buffer.from("<p>é").toString("base64");
  expect((await open({ text: undefined, blob })).view.html).toBe("<p>é");
});

test("whatever a view posts, the host answers a request or nothing", async () => {
  const { view } = await open();
  const method = fc.constantFrom("ui/initialize", "tools/call", "ui/update-model-context", "ping");
  const message = fc.record({
    jsonrpc: fc.constant("2.0"),
    id: fc.jsonValue(),
    method,
    params: fc.jsonValue(),
  });
  const property = fc.asyncProperty(fc.oneof(fc.jsonValue(), message), async (sent) => {
    for (const { id } of await view.receive(sent, "light")) expect(id).toBe(sent.id);
  });
  await fc.assert(property, { seed: 1 });
});

test("a policy has the declared origins, each in its own directives, and nothing else", () => {
  const odd = [
    "*",
    "https://*",
    "https:",
    "'unsafe-eval'",
    "https://a.example; sandbox",
    7,
    "https://a.example\n",
  ];
  const { header, sentences } = policyOf({
    connectDomains: ["wss://live.example", ...odd],
    resourceDomains: ["https://*.cdn.example:8443"],
    frameDomains: "https://frames.example",
  });
  expect(header.split("; ")).toEqual(
    expect.arrayContaining([
      "connect-src wss://live.example",
      "img-src data: https://*.cdn.example:8443",
      "frame-src 'none'",
    ]),
  );
  expect(sentences.filter((it) => it.includes("left out"))).toHaveLength(odd.length + 1);

  const names = (csp) =>
    policyOf(csp)
      .header.split(/[;,]/)
      .map((it) => it.trim().split(" ")[0]);
  const entry = fc.oneof(
    fc.jsonValue(),
    fc.string().map((it) => `https://a${it}`),
  );
  const property = fc.property(fc.array(entry), (resourceDomains) => {
    expect(names({ resourceDomains })).toEqual(names(undefined));
  });
  fc.assert(property, { seed: 1 });
});
