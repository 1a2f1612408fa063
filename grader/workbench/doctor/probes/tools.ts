// Calls a tool that does not exist, and real ones only if the user named them.

import { type Json, show } from "../../../engine/wire/json.ts";
import { outcome, type Reply } from "../link.ts";
import { markedHeaders } from "../mirroring.ts";
import { valueProblem } from "../schemas.ts";
import { isFailure } from "./fetching.ts";
import { MADE_UP, type Probe, type Visit } from "./probe.ts";

export const TOOL_PROBES: Probe[] = [
  {
    sends: "a call of an unknown tool",
    async run(v) {
      if (!v.items.tools?.length) return;
      const reply = await v.link.ask("tools/call", { name: MADE_UP, arguments: {} });
      await v.expectError("unknown-tool-as-result", -32602, "An unknown tool", reply);
    },
  },
  {
    sends: "a request that lacks its required params",
    async run(v) {
      const methods = { resources: "resources/read", prompts: "prompts/get", tools: "tools/call" };
      const [, method] = Object.entries(methods).find(([key]) => v.items[key]?.length) ?? [];
      // Over HTTP, the header that repeats the name is missing too, and may be refused first.
      if (!method || (v.era === "modern" && v.link.http)) return;
      const reply = await v.link.ask(method, {}, { trivial: true });
      await v.expectError("error-code", -32602, `${method} with empty params`, reply);
    },
  },
  {
    sends: "a tool call",
    async run(v) {
      for (const call of v.exam.options.calls) {
        const tool = v.items.tools?.find(({ name }) => name === call.name);
        if (!tool) {
          v.exam.notes.add(`${show(call.name)} was not called: the server lists no such tool.`);
          continue;
        }
        const _meta = { progressToken: `progress-${v.link.freshId()}` };
        const headers = v.era === "modern" ? markedHeaders(tool.inputSchema, call.arguments) : {};
        const reply = await v.link.ask("tools/call", { ...call, _meta }, { headers });
        v.exam.notes.add(
          `In ${v.surface.protocolVersion}, the call of ${show(call.name)} got ${outcome(reply)}.`,
        );
        if (await v.answered(reply, `The tool ${show(call.name)}`))
          await judgeCall(v, tool, call.arguments, reply);
      }
    },
  },
];

async function judgeCall(v: Visit, tool: Json, given: Json, reply: Reply): Promise<void> {
  const { result, error } = reply;
  const name = show(tool.name);
  const badInput = await valueProblem(tool.inputSchema ?? {}, given, "arguments");
  if (error) {
    // The specification allows -32602 for bad arguments.
    const isProper = (badInput && error.code === -32602) || !isFailure(reply);
    if (!isProper)
      v.report(
        "tool-failure",
        `${name} failed with ${outcome(reply)}, which the model may never see.`,
        reply,
      );
    return;
  }
  if (!result || result.isError || (result.resultType ?? "complete") !== "complete") return;

  const texts = [result.content ?? []].flat().filter((block) => block?.type === "text");
  if (/^(error|exception|traceback)\b/i.test(texts[0]?.text)) {
    v.report(
      "tool-failure",
      `The result of ${name} reads like a failure, but lacks isError.`,
      reply,
    );
  } else if (badInput) {
    v.report(
      "arguments-not-validated",
      `${name} succeeded, although by its own schema ${badInput}.`,
      reply,
    );
  }
  if (result.structuredContent === undefined) return;
  const badOutput = await valueProblem(
    tool.outputSchema ?? {},
    result.structuredContent,
    "structuredContent",
  );
  if (badOutput)
    v.report("output-schema-unfulfilled", `${name} breaks its outputSchema: ${badOutput}.`, reply);
  if (texts.length === 0)
    v.report(
      "structured-without-text",
      `${name} gives clients that read only content no text.`,
      reply,
    );
}
