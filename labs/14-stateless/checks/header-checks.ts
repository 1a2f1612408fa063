import {
  base64Header,
  checkGroup,
  type HeaderChanges,
  META,
  modern,
  modernMeta,
  nearMisses,
  show,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { HTTP } from "./endpoint.ts";
import type * as Harness from "./harness.ts";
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

type Pair = [header: string | undefined, value: unknown];

/** Asks `agrees` itself, which is quicker than a request for each pair. */
async function allAgree(t: Tester, expected: boolean, why: string, pairs: Pair[]): Promise<void> {
  const verdicts = await t.harness<typeof Harness>().agreements(pairs);
  for (const [at, [header, value]] of pairs.entries()) {
    const call = `agrees(${show(header)}, ${show(value)})`;
    t.assert(verdicts?.[at] === expected, `${call} should be ${expected}. ${why}`);
  }
}

export const headerChecks = checkGroup({ category: "security", points: 2, about: "A7 agrees" }, [
  {
    id: "headers-match-body",
    title: "Headers that are missing, or differ from the body, get -32020",
    points: 3,
    about: "A7 checkHeaders",
    rule: modern(
      `${HTTP}#server-validation`,
      "A missing or mismatched MCP header is refused with 400 and -32020.",
    ),
    nudge: "A gateway let `Mcp-Name: read` through, and the body says `erase`. Who notices?",
    outline:
      "Return if the request fails `hasRequiredMeta`. For each entry of `mirrored(request, findTool)`, test `agrees(header(name), value)`. If one fails, throw a Refusal with 400 and `errorResponse(request.id, ModernErrorCode.HeaderMismatch, ...)`.",
    async run(t) {
      const { admits, refuses, http } = await checkingEndpoint(t);
      const name = t.random.name();
      await admits("tools/call", { name });
      for (const changes of [
        { "Mcp-Name": t.random.name() },
        { "Mcp-Name": undefined },
        { "Mcp-Name": name.toUpperCase() },
        { "Mcp-Method": "tools/list" },
        { "Mcp-Method": "Tools/Call" },
        { "Mcp-Method": undefined },
        { "MCP-Protocol-Version": undefined },
      ]) {
        await refuses("tools/call", { name }, changes);
      }
      const _meta = { ...modernMeta(), [META.protocolVersion]: "2099-01-01" };
      await refuses("tools/call", { name, _meta }, { "MCP-Protocol-Version": VERSIONS.modern });
      // Missing _meta has a code of its own, although the version header has nothing to match.
      await http.error(400, -32602, "tools/call", { name, _meta: undefined });
      const half = { [META.clientCapabilities]: {} };
      await http.error(400, -32602, "tools/call", { name, _meta: half });
      await refuses("tools/list", {}, { "Mcp-Method": "prompts/list" });
      await refuses("tasks/get", { taskId: name }, { "Mcp-Name": undefined });
      await refuses("prompts/get", {}, { "Mcp-Name": name });
      // The wire rules see to it that this refusal has its request's id.
      const zero = { ...http.client.compose("tools/list"), id: 0 };
      await (await http.client.post(zero, { "Mcp-Method": undefined })).next("the refusal");
      const note = { uri: `notes://${name}` };
      await admits("resources/read", note);
      await refuses("resources/read", note, { "Mcp-Name": "notes://other" });

      t.about = "A7 agrees";
      const near = nearMisses(name).flatMap(({ value }): Pair[] => [
        [value, name],
        [name, value],
      ]);
      await allAgree(t, false, "A header must be exactly its value.", [...near, ["a+b", "a b"]]);
      // A refusal that breaks a wire rule is made there.
      t.about = "A7 checkHeaders";
    },
  },
  {
    id: "headers-decoded",
    title: "A Base64 header is compared by what it stands for, and strictly",
    rule: modern(
      `${HTTP}#value-encoding`,
      "A server decodes a wrapped header before comparing, and refuses a malformed one.",
    ),
    nudge:
      "`Buffer.from` accepts bad padding, and skips characters that are not Base64. Can you compare without decoding?",
    outline:
      "If the header matches WRAPPED, encode `String(value)` as Base64, and compare that with the middle of the header. A plain header must be PRINTABLE_ASCII, and equal to `String(value)`.",
    async run(t) {
      const { admits, refuses } = await checkingEndpoint(t);
      const plain = t.random.name();
      const name = `${plain} 世界`;
      await admits("prompts/get", { name }, { "Mcp-Name": base64Header(name) });
      await refuses("prompts/get", { name }, { "Mcp-Name": base64Header(plain) });

      const values = [
        ` ${plain} `,
        plain,
        base64Header(plain),
        "",
        "a",
        "ab",
        "???>>>",
        "😀\n",
        42,
        false,
      ];
      const wrapped = values.map((value): Pair => [base64Header(String(value)), value]);
      await allAgree(t, true, "The header stands for this text.", wrapped);
      const unwrapped = ["=?BASE64?YQ==?=", "=?base64?YQ==", "x=?base64?YQ==?=", "a b", "a%20b"];
      await allAgree(
        t,
        true,
        "This header is plain text.",
        unwrapped.map((it) => [it, it]),
      );
      await allAgree(t, false, "The header stands for another text.", [
        [base64Header(plain), base64Header(plain)],
        [base64Header(plain), plain.toUpperCase()],
        [base64Header(" a"), "a"],
        [base64Header("e\u0301"), "\u00e9"],
        [base64Header("41"), 42],
        [base64Header("undefined"), undefined],
        ["=?BASE64?YQ==?=", "a"],
      ]);
      await allAgree(t, false, "This is not the exact Base64 of the value's UTF-8 bytes.", [
        ...["YQ", "YQ=", "YQ===", "Y Q==", "Y!Q==", "YQ==YQ=="].map(
          (it): Pair => [`=?base64?${it}?=`, "a"],
        ),
        ["=?base64?Pz8_?=", "???"],
        ["=?base64?6Q==?=", "\u00e9"],
      ]);
      const unprintable = ["café", "a\tb", "a\x7f"].map((it): Pair => [it, it]);
      await allAgree(t, false, "A header is PRINTABLE_ASCII.", unprintable);
    },
  },
  {
    id: "param-headers-checked",
    title: "A marked argument has to agree with its Mcp-Param header",
    rule: modern(
      `${HTTP}#server-behavior-for-custom-headers`,
      "A marked argument comes with its header. A null or absent one comes without.",
    ),
    nudge: '0, false and "" are values. And a header with no argument behind it is a mismatch too.',
    outline:
      "Give `mirrored` the `findTool`. In `agrees`, test for `undefined`. A number's header is decimal digits, compared by `Number`.",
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
      await refuses("tools/call", call({ region, shard: shard + 1 }), headers);
      await refuses("tools/call", call({ shard }), headers);
      await refuses("tools/call", call({ shard: 0 }));
      await refuses("tools/call", call({ region, shard, flags: { dry: true } }), headers);

      await allAgree(t, true, "The header stands for this value.", [
        ...["-42", "-42.0", "-42.00"].map((it): Pair => [it, -42]),
        ["100", 100],
        ["100.0", 100],
        ["0.0", 0],
        ["9007199254740991", Number.MAX_SAFE_INTEGER],
        ["true", true],
        ["42.0", "42.0"],
      ]);
      // Number() or parseInt() reads each of these as the value, and a gateway may not.
      await allAgree(
        t,
        false,
        "An integer is written in decimal digits, with at most zeros after a point.",
        [
          ...[
            "0x2a",
            "0b101010",
            "4.2e1",
            "42e0",
            "42abc",
            "42.5",
            "42.01",
            "42,0",
            "420",
            "-42",
          ].map((it): Pair => [it, 42]),
          ["", 0],
          ["false", 0],
        ],
      );
      await allAgree(t, false, "A text is compared as text.", [
        ["42.0", "42"],
        ["7", "007"],
        ["TRUE", "true"],
      ]);
      await allAgree(t, false, "A boolean is written true or false.", [
        ["True", true],
        ["1", true],
        ["false", true],
        ["0", false],
        ["", false],
        ["no", false],
      ]);
      await allAgree(t, false, "Only one of the two is absent.", [
        ["undefined", undefined],
        ["", undefined],
        [undefined, "undefined"],
        [undefined, ""],
        [undefined, false],
      ]);
    },
  },
]);
