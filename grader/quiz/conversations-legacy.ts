import type { Random } from "../engine/converse/random.ts";
import { VERSIONS } from "../engine/wire/json.ts";
import { client, server, serverSaysNothing, type Turn } from "./turns.ts";

const REQUEST = "A well-formed request, with an id of its own.";
const textResult = (text: string): object => ({ content: [{ type: "text", text }] });

export function messages(random: Random): Turn[] {
  const [id, name] = [random.int(1, 90), random.name()];
  const error = { code: -32601, message: "No such method" };
  return [
    client(
      { id: 0, method: "ping" },
      "0 is a valid id, and params are optional.",
      { jsonrpc: undefined },
      { params: [] },
    ),
    server(
      { id: 0, result: {} },
      "An empty object is a result.",
      { result: null },
      { error: null },
    ),
    client(
      { method: "notifications/roots/list_changed" },
      "A notification has no id, and this one needs no params.",
      { id },
      { params: [0] },
    ),
    serverSaysNothing({ id: null, error }),
    client(
      { id: `${id}`, method: `${name}/run` },
      "A string id is fine, and so is asking for a method that may not exist.",
      { jsonrpc: 2 },
      { params: "all" },
    ),
    server(
      { id: `${id}`, error },
      "It repeats the id exactly, with an integer code and a message.",
      { id },
      { "error>code": "-32601" },
      { error: error.message },
    ),
  ];
}

function opening(random: Random, id: number, offers: { client: object; server: object }): Turn[] {
  const protocolVersion = VERSIONS.legacy;
  const info = (): object => ({ name: random.name(), version: `${random.int(1, 9)}.0` });
  const params = { protocolVersion, capabilities: offers.client, clientInfo: info() };
  return [
    client(
      { id, method: "initialize", params },
      "It has a version, capabilities, and the client's name and version.",
      { "params>protocolVersion": undefined },
      { "params>clientInfo>version": undefined },
    ),
    server(
      { id, result: { protocolVersion, capabilities: offers.server, serverInfo: info() } },
      "It has a version, capabilities, and the server's name and version.",
      { "result>serverInfo": undefined },
      { "result>protocolVersion": 20251125 },
    ),
    client(
      { method: "notifications/initialized" },
      "It ends the handshake, and rightly has no id.",
      { id: id + 50 },
    ),
  ];
}

export function handshake(random: Random): Turn[] {
  const id = random.int(0, 9);
  const [promised, silent] = random.shuffle(["tools", "prompts", "resources"]) as [string, string];
  const capabilities = { [promised]: { listChanged: true }, [silent]: {} };
  return [
    ...opening(random, id, { client: {}, server: capabilities }),
    server(
      { method: `notifications/${promised}/list_changed` },
      `The server declared \`listChanged\` for ${promised}.`,
      { method: `notifications/${silent}/list_changed` },
    ),
    client({ id: id + 1, method: `${promised}/list` }, REQUEST, { id }, { params: [] }),
  ];
}

export function tools(random: Random): Turn[] {
  const [id, name, text] = [random.int(1, 90), random.name(), random.text()];
  const failed = random.pick([true, undefined]);
  return [
    client({ id, method: "tools/list" }, REQUEST, { params: { cursor: 2 } }, { params: [] }),
    server(
      { id, result: { tools: [{ name, inputSchema: { type: "object" } }] } },
      "A name and an object schema are all that a tool needs.",
      { "result>nextCursor": null },
      { "result>tools>0>inputSchema": undefined },
      { "result>tools>0>inputSchema>type": "string" },
    ),
    client(
      { id: id + 1, method: "tools/call", params: { name, arguments: {} } },
      "It names a listed tool, and its arguments are an object.",
      { id },
      { "params>arguments": "{}" },
      { params: { tool: name, arguments: {} } },
    ),
    server(
      { id: id + 1, result: { ...textResult(text), isError: failed } },
      "Its content is a list of typed blocks, as it must be whether the tool worked or not.",
      { "result>content": text },
      { "result>content>0>type": undefined },
      { id },
    ),
  ];
}

export function documents(random: Random): Turn[] {
  const [id, name, text] = [random.int(1, 90), random.name(), random.text()];
  const uri = `docs://${name}`;
  const block = { type: "text", text: `Format ${name}` };
  return [
    client({ id, method: "resources/read", params: { uri } }, "It names the resource by URI.", {
      params: { name },
    }),
    client(
      { id: id + 1, method: "prompts/get", params: { name: "format", arguments: { width: "80" } } },
      "Its arguments are strings, and it need not wait for the earlier response.",
      { "params>arguments>width": 80 },
    ),
    server(
      { id: id + 1, result: { messages: [{ role: "user", content: block }] } },
      "Responses may come in any order, and a prompt message holds one block.",
      { "result>messages>0>content": block.text },
      { "result>messages>0>role": "system" },
    ),
    server(
      { id, result: { contents: [{ uri, text }] } },
      "Each item has a URI and text. The MIME type is optional.",
      { result: { content: [{ uri, text }] } },
      { "result>contents>0>uri": undefined },
    ),
  ];
}

export function stdout(random: Random): Turn[] {
  const [id, name, text] = [random.int(1, 90), random.name(), random.text()];
  const log = { level: "info", data: `running ${name}` };
  const call = { jsonrpc: "2.0", id, method: "tools/call", params: { name } };
  return [
    client(call, "One request on one line. Arguments are optional.", JSON.stringify([call])),
    server(
      { method: "notifications/message", params: log },
      "A log may go to stdout when it is a proper MCP notification.",
      JSON.stringify(log),
      `[info] ${log.data}`,
    ),
    client({ id: id + 1, method: "ping" }, "A client may ping while a call is running.", {
      id: null,
    }),
    server({ id: id + 1, result: {} }, "It may overtake the slower call.", { result: "pong" }),
    server(
      { id, result: textResult(`${text}\nDone`) },
      "The line break in its text is escaped, so the message is still one line.",
      { result: `${text}\nDone` },
    ),
  ];
}

export function progress(random: Random): Turn[] {
  const [id, name, progressToken] = [random.int(1, 90), random.name(), random.name()];
  const [first, second] = [random.int(2, 40), random.int(41, 99)];
  const method = "notifications/progress";
  return [
    client(
      { id, method: "tools/call", params: { name, _meta: { progressToken } } },
      "It asks for progress by giving a token.",
      { "params>name": undefined },
    ),
    server(
      { method, params: { progressToken, progress: first } },
      "It uses the caller's token. A total is optional.",
      { "params>progressToken": id },
      { "params>progress": `${first}%` },
    ),
    server(
      { method, params: { progressToken, progress: second, total: 100 } },
      "It uses the caller's token, and the progress has risen.",
      { "params>progress": first },
      { "params>progress": first - 1 },
    ),
    server(
      { id, result: textResult(random.text()) },
      "A call may end before progress reaches its total.",
      { id: progressToken },
    ),
    serverSaysNothing({ method, params: { progressToken, progress: 100, total: 100 } }),
  ];
}

export function asking(random: Random): Turn[] {
  const id = random.int(1, 9);
  const requestedSchema = { type: "object", properties: {} };
  const message = `Delete ${random.name()}?`;
  const question = [{ role: "user", content: { type: "text", text: message } }];
  return [
    ...opening(random, id - 1, { client: { elicitation: {} }, server: { tools: {} } }),
    client({ id, method: "tools/call", params: { name: "delete" } }, REQUEST, { id: id - 1 }),
    server(
      { id, method: "elicitation/create", params: { message, requestedSchema } },
      "The client declared elicitation. Each side has its own ids, so this one is free.",
      { "params>message": undefined },
      { method: "sampling/createMessage", params: { messages: question, maxTokens: 9 } },
    ),
    client(
      { id, result: { action: random.pick(["decline", "cancel"]) } },
      "Saying no is an ordinary result, and needs no content.",
      { "result>action": "reject" },
      { result: { accepted: false } },
    ),
  ];
}
