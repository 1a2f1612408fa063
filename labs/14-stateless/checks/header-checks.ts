import {
  base64Header,
  type Check,
  type HeaderChanges,
  META,
  modern,
  modernMeta,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { HTTP } from "./endpoint.ts";
import { overHttp } from "./http.ts";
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

async function checkingEndpoint(t: Tester) {
  const tool = markedTool(t);
  const service = await newService(t, { tools: [tool] });
  const http = await overHttp(t, service, "modern");
  return {
    tool,
    http,
    admits: (method: string, params: object, changes?: HeaderChanges) =>
      service.serves(() => http.result(method, params, changes)),
    refuses: (method: string, params: object, changes?: HeaderChanges) =>
      service.neverGets(() => http.error(400, -32020, method, params, changes)),
  };
}

export const headerChecks: Check[] = [
  {
    id: "headers-match-body",
    title: "Headers that are missing, or differ from the body, get -32020",
    category: "security",
    points: 3,
    about: "A7 checkHeaders",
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
      const { admits, refuses, http } = await checkingEndpoint(t);
      const name = t.random.name();
      await admits("tools/call", { name });
      for (const changes of [
        { "Mcp-Name": t.random.name() },
        { "Mcp-Name": undefined },
        { "Mcp-Name": name.toUpperCase() },
        { "Mcp-Method": "tools/list" },
        { "Mcp-Method": undefined },
        { "MCP-Protocol-Version": undefined },
      ]) {
        await refuses("tools/call", { name }, changes);
      }
      const _meta = { ...modernMeta(), [META.protocolVersion]: "2099-01-01" };
      await refuses("tools/call", { name, _meta }, { "MCP-Protocol-Version": VERSIONS.modern });
      // Missing _meta has a code of its own, although the version header has nothing to match.
      await http.error(400, -32602, "tools/call", { name, _meta: undefined });
      const note = { uri: `notes://${name}` };
      await admits("resources/read", note);
      await refuses("resources/read", note, { "Mcp-Name": "notes://other" });
    },
  },
  {
    id: "headers-decoded",
    title: "A Base64 header is compared by what it stands for, and strictly",
    category: "security",
    points: 2,
    about: "A7 agrees",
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
      const { admits, refuses } = await checkingEndpoint(t);
      const plain = t.random.name();
      for (const name of [`${plain} 世界`, ` ${plain}`, plain, base64Header(plain)]) {
        await admits("prompts/get", { name }, { "Mcp-Name": base64Header(name) });
      }
      for (const [name, header] of [
        [plain, base64Header(t.random.name())],
        [base64Header(plain), base64Header(plain)],
        ["café", "café"],
        ["a", "=?base64?YQ?="],
        ["abc", "=?base64?YW!Jj?="],
      ]) {
        await refuses("prompts/get", { name }, { "Mcp-Name": header });
      }
    },
  },
  {
    id: "param-headers-checked",
    title: "A marked argument has to agree with its Mcp-Param header",
    category: "security",
    points: 2,
    about: "A7 agrees",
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
      const { tool, admits, refuses } = await checkingEndpoint(t);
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
