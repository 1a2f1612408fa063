// A small, correct server of both eras, on no transport. Each name in `faults` plants one mistake.

const VERSION = "io.modelcontextprotocol/protocolVersion";
export const MODERN = "2026-07-28";
export const LEGACY = ["2025-11-25", "2025-06-18"];
const serverInfo = { name: "faulty", version: "1.0.0" };

export const versionOf = (message) => message.params?._meta?.[VERSION];
export const refusal = (id, code, data) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message: "No", data },
});

/** JSON.stringify cannot write a value that nests this deeply. */
export const nestDeeply = (text) => text.replace('"é"', "[".repeat(20_000) + "]".repeat(20_000));

const fail = (code, data) => {
  throw { code, data };
};

function catalogue(has) {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  if (has("input-schema-not-object")) inputSchema.type = undefined;
  if (has("invalid-schema")) inputSchema.required = true;
  if (has("async-schema")) inputSchema.$async = true;
  if (has("header-mark")) inputSchema.properties.n = { type: "number", "x-mcp-header": "N" };
  const outputSchema = { type: "object", required: ["n"] };
  if (has("output-format")) outputSchema.properties = { at: { format: "date-time" } };
  if (has("dangling-ref")) outputSchema.properties = { n: { $ref: "#/$defs/Tally" } };
  if (has("array-without-items")) inputSchema.properties.skip = { type: "array" };
  if (has("top-level-anyof")) inputSchema.anyOf = [{ required: ["n"] }];
  if (has("untyped-arguments")) inputSchema.properties.limit = {};
  const name = has("tool-name-bad-characters") ? "count up" : "count";
  const icons = has("unsafe-icon") ? [{ src: "javascript:1" }] : undefined;
  return {
    tools: [
      { name, description: "Counts.", inputSchema, outputSchema, icons },
      { name: has("duplicate-name") ? name : "other", description: "Waits.", inputSchema },
    ],
    resources: [
      { uri: has("invalid-uri") ? "my notes" : "note://a", name: "café" },
      { uri: "note://b", name: "b" },
    ],
    resourceTemplates: [
      { uriTemplate: has("invalid-template") ? "note://{a" : "note://{name}{?x,y}", name: "note" },
    ],
    prompts: has("no-prompts")
      ? []
      : [{ name: "greet", arguments: [{ name: "who", required: true }] }],
  };
}

/** Returns a function from a message to its response, if it has one. */
export function faultyServer(faults, notify) {
  const has = (fault) => faults.includes(fault);
  const lists = catalogue(has);
  const say = (method, params) =>
    notify({ jsonrpc: "2.0", method: `notifications/${method}`, params });
  const capabilities = {
    tools: has("capability-not-declared")
      ? undefined
      : { listChanged: !has("list-changed-undeclared") },
    resources: {},
    prompts: {},
    completions: has("completions-undeclared") ? undefined : {},
    logging: {},
    extensions: has("extension-name") ? { tasks: {} } : undefined,
  };
  let isReady = false;

  // One item to a page, so that every list has pages.
  const list = (key) => (params, isModern) => {
    if (!params && has("optional-params-required")) fail(-32602);
    if (params?._meta?.traceparent && has("strict-meta")) fail(-32602);
    if (!isReady && has("initialized-wrong-name")) fail(-32600);
    const { cursor = "0" } = params ?? {};
    if (!/^\d$/.test(cursor) && !has("bad-cursor-accepted")) fail(-32602);
    const at = has("endless-pages") ? 0 : Number(cursor) || 0;
    const last = has("next-cursor-null") ? null : undefined;
    const page = {
      [key]: lists[key].slice(at, at + 1),
      nextCursor: at + 1 < lists[key].length ? `${at + 1}` : last,
    };
    return isModern && at > 0 && has("cache-scope") ? { ...page, cacheScope: "private" } : page;
  };

  const methods = {
    initialize({ protocolVersion: asked, capabilities: offered }) {
      if (offered?.elicitation?.form && has("strict-capabilities")) fail(-32602);
      if (has("modern-only"))
        fail(-32601, has("versions-not-named") ? undefined : { supported: [MODERN] });
      if (has("early-request")) notify({ jsonrpc: "2.0", id: "early", method: "roots/list" });
      if (has("version-refused") && !LEGACY.includes(asked)) fail(-32602);
      const repeats =
        has("version-echoed") || (LEGACY.includes(asked) && !has("version-hardcoded"));
      return { protocolVersion: repeats ? asked : LEGACY[0], capabilities, serverInfo };
    },
    "server/discover": () => ({ supportedVersions: [MODERN], capabilities }),
    ping: () => (has("no-ping") ? fail(-32601) : {}),
    "logging/setLevel": () => (has("log-level") ? {} : fail(-32602)),
    "tools/list": list("tools"),
    "resources/list": list("resources"),
    "resources/templates/list": has("no-template-list") ? undefined : list("resourceTemplates"),
    "prompts/list": has("declared-not-served") ? undefined : list("prompts"),
    "tools/call"({ name, arguments: given }) {
      if (name in {} && has("inherited-tool")) fail(-32603);
      if (name !== "count")
        return has("unknown-tool-as-result") ? { content: [], isError: true } : fail(-32602);
      const content = [
        { type: "text", text: has("failure-without-iserror") ? "Error: no disk" : "1" },
      ];
      if (typeof given.n === "string" && !has("arguments-not-validated"))
        return { content, isError: true };
      if (has("always-asks")) return { resultType: "input_required", requestState: "a" };
      if (has("null-in-content")) content[0].annotations = null;
      if (has("error-breaks-output-schema"))
        return { content, structuredContent: {}, isError: true };
      if (has("tool-failure-as-rpc-error")) fail(-32603);
      if (has("output-schema-unfulfilled")) return { content };
      if (has("result-without-content")) return { structuredContent: { n: 1 } };
      const odd = has("structured-content-array") ? [1] : {};
      const isOdd = has("structured-content-array") || has("output-schema-broken");
      return {
        content: has("structured-without-text") ? [] : content,
        structuredContent: isOdd ? odd : { n: 1, at: "2026-01-01 10:00" },
      };
    },
    "resources/read"({ uri, _meta }, isModern) {
      if (typeof uri !== "string") fail(has("bad-params-internal") ? -32603 : -32602);
      if (!lists.resources.some((it) => it.uri === uri) || has("listed-not-served")) {
        return has("missing-resource") ? { contents: [] } : fail(isModern ? -32602 : -32002);
      }
      const progress = (progressToken) => say("progress", { progressToken, progress: 1 });
      if (has("progress-token-invented")) progress("mine");
      if (has("progress-after-finish") && _meta?.progressToken)
        queueMicrotask(() => progress(_meta.progressToken));
      if (has("list-changed-undeclared") && !isModern) say("tools/list_changed");
      if (has("empty-params-as-array") && !isModern) say("tools/list_changed", []);
      if (has("log-unasked")) say("message", { level: "info", data: "Reading" });
      if (has("list-changed-never-sent")) lists.tools[1] = { ...lists.tools[1], name: "renamed" };
      if (has("list-order") && uri === "note://a") lists.tools.reverse();
      return { contents: [{ uri, text: "é" }] };
    },
    "prompts/get"({ name, arguments: given }) {
      const isKnown = has("prefix-match") ? name.startsWith("greet") : name === "greet";
      if (!isKnown || !given?.who) fail(has("prompt-error") ? -32603 : -32602);
      const text = has("replace-pattern") ? "Hi WHO".replace("WHO", given.who) : `Hi ${given.who}`;
      const content = has("prompt-content-string") ? text : { type: "text", text };
      return { messages: [{ role: "user", content }] };
    },
    "completion/complete": ({ ref }) =>
      ref.name === "greet" || has("completion-error")
        ? { completion: { values: ["a"] } }
        : fail(-32602),
  };

  function serve(message) {
    const { id, method, params } = message;
    const version = has("legacy-only") ? undefined : versionOf(message);
    const isModern = version !== undefined || (has("modern-only") && method !== "initialize");
    if (method === "server/discover" && !isModern) fail(has("probe-internal") ? -32603 : -32601);
    if (!isModern) return (methods[method] ?? (() => fail(-32601)))(params, false);

    const meta = params?._meta ?? {};
    if (!version && has("no-meta-wrong-code")) fail(-32601);
    if (!meta["io.modelcontextprotocol/clientCapabilities"])
      fail(has("missing-meta-wrong-code") ? -32601 : -32602);
    if (version !== MODERN && !has("any-version")) {
      fail(has("unsupported-version-as-internal") ? -32603 : -32022, {
        supported: [MODERN],
        requested: version,
      });
    }
    if (meta["io.modelcontextprotocol/logLevel"]) fail(-32602);
    if (method === "subscriptions/listen") {
      const _meta = { "io.modelcontextprotocol/subscriptionId": id };
      if (has("subscription-order")) say("tools/list_changed", { _meta });
      return say("subscriptions/acknowledged", { ...params, _meta });
    }
    return {
      resultType: has("missing-result-type")
        ? undefined
        : has("unknown-result-type") && method === "prompts/get"
          ? "done"
          : "complete",
      ...(!has("missing-cache-fields") && { ttlMs: 0, cacheScope: "public" }),
      _meta: has("server-info") ? {} : { "io.modelcontextprotocol/serverInfo": serverInfo },
      ...(methods[method] ?? (() => fail(-32601)))(params, true),
    };
  }

  return (message) => {
    const { id, method } = message;
    if (
      id === undefined ||
      (id === 0 && has("id-zero-as-missing")) ||
      (id === null && has("null-id-as-notification"))
    ) {
      isReady ||= method === "initialized";
      return has("reply-to-notification") ? refusal(null, -32601) : undefined;
    }
    if (!method) return undefined;
    if (id < 0 && has("negative-id-rejected")) return refusal(id, -32600);
    if (id === null || (typeof id === "string" && has("string-id-rejected")))
      return refusal(null, -32600);
    try {
      const result = serve(message);
      return result && { jsonrpc: "2.0", id: has("id-as-string") ? String(id) : id, result };
    } catch ({ code, data }) {
      if (code === -32601 && has("unknown-method-ignored")) return undefined;
      return refusal(id, has("one-error-code-for-all") ? -32000 : (code ?? -32603), data);
    }
  };
}
