import { type Check, META, modern, modernMeta, type Tester } from "../../../grader/author.ts";
import { base64Header } from "../../../grader/engine/converse/bodies.ts";
import { HTTP } from "./endpoint.ts";
import { type HeaderChanges, overHttp } from "./posting.ts";
import { newService } from "./service.ts";

/** A tool with a marked string, a marked integer, and a marked boolean one level down. */
export function markedTool(t: Tester) {
  const properties = {
    region: { type: "string", "x-mcp-header": "Region" },
    shard: { type: "integer", "x-mcp-header": "Shard" },
    flags: { type: "object", properties: { dry: { type: "boolean", "x-mcp-header": "Dry-Run" } } },
    query: { type: "string" },
  };
  return { name: t.random.name(), inputSchema: { type: "object" as const, properties } };
}

async function newGate(t: Tester) {
  const tool = markedTool(t);
  const service = await newService(t, { tools: [tool] });
  const http = await overHttp(t, service, "modern");
  return {
    tool,
    http,
    admits: (method: string, params: object, changes?: HeaderChanges) =>
      service.serves(() => http.result(method, params, changes)),
    refuses: (method: string, params: object, changes?: HeaderChanges) =>
      service.isSpared(() => http.error(400, -32020, method, params, changes)),
  };
}

export const headerChecks: Check[] = [
  {
    id: "headers-match-body",
    title: "Headers that are missing, or differ from the body, get -32020",
    category: "security",
    points: 3,
    rule: modern(
      `${HTTP}#server-validation`,
      "A missing or mismatched MCP header is refused with 400 and -32020.",
    ),
    hints: {
      nudge: "A gateway let `Mcp-Name: read` through, and the body says `erase`. Who notices?",
      outline:
        "For each entry of `mirrored`, ask `agrees(header(name), value)` before you dispatch.",
    },
    async run(t) {
      const gate = await newGate(t);
      const name = t.random.name();
      await gate.admits("tools/call", { name });
      for (const changes of [
        { "Mcp-Name": t.random.name() },
        { "Mcp-Name": undefined },
        { "Mcp-Name": name.toUpperCase() },
        { "Mcp-Method": "tools/list" },
        { "Mcp-Method": undefined },
        { "MCP-Protocol-Version": undefined },
      ]) {
        await gate.refuses("tools/call", { name }, changes);
      }
      await gate.refuses("tools/call", {
        name,
        _meta: { ...modernMeta(), [META.protocolVersion]: "2099-01-01" },
      });
      // Missing _meta has a code of its own, although the version header has nothing to match.
      await gate.http.error(400, -32602, "tools/call", { name, _meta: undefined });
      await gate.admits("resources/read", { uri: `notes://${name}` });
      await gate.refuses(
        "resources/read",
        { uri: `notes://${name}` },
        { "Mcp-Name": "notes://other" },
      );
    },
  },
  {
    id: "headers-decoded",
    title: "A Base64 header is compared by what it stands for, and strictly",
    category: "security",
    points: 2,
    rule: modern(
      `${HTTP}#value-encoding`,
      "A server decodes a wrapped header before comparing, and refuses a malformed one.",
    ),
    hints: {
      nudge: "If a gateway and a server read sloppy Base64 differently, they see different names.",
      outline:
        "Encode the body's value and compare the Base64. A plain header must be PRINTABLE_ASCII.",
    },
    async run(t) {
      const gate = await newGate(t);
      const plain = t.random.name();
      for (const name of [`${plain} 世界`, ` ${plain}`, plain, base64Header(plain)]) {
        await gate.admits("prompts/get", { name }, { "Mcp-Name": base64Header(name) });
      }
      await gate.refuses(
        "prompts/get",
        { name: plain },
        { "Mcp-Name": base64Header(t.random.name()) },
      );
      await gate.refuses("prompts/get", { name: base64Header(plain) });
      await gate.refuses("prompts/get", { name: "café" });
      await gate.refuses("prompts/get", { name: "a" }, { "Mcp-Name": "=?base64?YQ?=" });
      await gate.refuses("prompts/get", { name: "abc" }, { "Mcp-Name": "=?base64?YW!Jj?=" });
    },
  },
  {
    id: "param-headers-checked",
    title: "A marked argument has to agree with its Mcp-Param header",
    category: "security",
    points: 2,
    rule: modern(
      `${HTTP}#server-behavior-for-custom-headers`,
      "A marked argument comes with its header. A null or absent one comes without.",
    ),
    hints: {
      nudge: '0, false and "" are values. And a header with no argument behind it is a lie too.',
      outline:
        "Give `mirrored` the `findTool`. In `agrees`, test for `undefined`. A number's header is decimal digits, compared by `Number`.",
    },
    async run(t) {
      const { tool, admits, refuses } = await newGate(t);
      const call = (args: object) => ({ name: tool.name, arguments: args });
      const [region, shard] = [t.random.name(), t.random.int(1, 999)];
      const headers = { "Mcp-Param-Region": region, "Mcp-Param-Shard": String(shard) };
      await admits("tools/call", call({ region, shard, query: "all" }), headers);
      await admits("tools/call", call({ region: "", shard: 0, flags: { dry: false } }), {
        "Mcp-Param-Region": "",
        "Mcp-Param-Shard": "0",
        "Mcp-Param-Dry-Run": "false",
      });
      await admits("tools/call", call({ region: null }));
      for (const spelt of ["-42", "-42.0", "-42.00"]) {
        await admits("tools/call", call({ shard: -42 }), { "Mcp-Param-Shard": spelt });
      }
      // Number() reads each of these as 0, and a gateway may not.
      for (const spelt of ["", "0x0"]) {
        await refuses("tools/call", call({ shard: 0 }), { "Mcp-Param-Shard": spelt });
      }
      await refuses("tools/call", call({ region: "42" }), { "Mcp-Param-Region": "42.0" });
      await refuses("tools/call", call({ region, shard: shard + 1 }), headers);
      await refuses("tools/call", call({ shard }), headers);
      await refuses("tools/call", call({ shard: 0 }));
      await refuses("tools/call", call({}), { "Mcp-Param-Region": "undefined" });
    },
  },
];
