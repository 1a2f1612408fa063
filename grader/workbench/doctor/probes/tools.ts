// Calls a tool that does not exist, and real ones only if the user named them.

import { type JsonObject, META, show, textOf } from "../../../engine/wire/json.ts";
import { outcome, type Reply } from "../../connect/connection.ts";
import { markedHeaders } from "../../connect/header-marks.ts";
import { errorRule, type Finding, warningRule } from "../../findings.ts";
import { byCause } from "../definitions/problems.ts";
import { resultProblems } from "../definitions/results.ts";
import { unusableResult } from "../definitions/rules.ts";
import { instructionProblems, toolListProblems } from "../definitions/tool-list.ts";
import { expectError, expectResponse, isFailure, wrongErrorCode } from "../expect.ts";
import { MADE_UP, probe } from "../probe.ts";
import { formatProblem, valueProblem } from "../schemas.ts";
import { asList } from "../values.ts";
import { prompts, resources, tools } from "./lists.ts";

const unknownTool = warningRule("unknown-tool-as-result", "server", {
  says: "An unknown tool gets the error -32602.",
  link: "2025-11-25/server/tools#error-handling",
});
const toolFailure = warningRule("tool-failure", "server", {
  says: "A tool that fails gives a result with isError.",
  link: "2025-11-25/server/tools#error-handling",
});
const argumentsNotValidated = errorRule("arguments-not-validated", "server", {
  says: "A server validates a tool's input.",
  link: "2025-11-25/server/tools#security-considerations",
});
const outputSchemaUnfulfilled = errorRule("output-schema-unfulfilled", "server", {
  says: "structuredContent fits the outputSchema.",
  link: "2025-11-25/server/tools#output-schema",
});
const structuredWithoutText = warningRule("structured-without-text", "server", {
  says: "structuredContent is repeated in a text block.",
  link: "2025-11-25/server/tools#structured-content",
});

const toolHangs = errorRule("tool-hangs", "stdio", {
  says: "A tool call gets a response, and only the server reads its stdin.",
  link: "2025-11-25/basic/transports#stdio",
});

const toolDefect = warningRule("tool-defect", "server", {
  says: "isError is for a failure of the work, not for a mistake in the tool's code.",
  link: "2025-11-25/server/tools#error-handling",
});

/** How SDKs word a result that breaks the outputSchema. */
const BAD_OUTPUT =
  /output validation error|invalid structured content|(has an output ?schema|outputSchema defined) but|structured_content must be/i;
/** What SDKs pass on when a handler throws by mistake, or returns something that is no result. */
const DEFECT = new RegExp(
  [
    "cannot (read|set|destructure) propert|is not (a function|defined|iterable)",
    "cannot convert undefined or null|cannot use 'in' operator|reduce of empty array",
    "invalid (time value|array length|count value)|maximum call stack size",
    'the "\\w+" argument must be (of type|an instance of)',
    "object has no attribute|object is not (callable|subscriptable)|unexpected keyword argument",
    "list index out of range|unsupported operand type",
    "not JSON serializable|circular structure|serialize a BigInt|invalid tools/call result",
  ].join("|"),
  "i",
);

const HANG_CAUSES = [
  'Likely causes: a child process has inherited stdin, and waits on it or takes the messages (give it stdin=subprocess.DEVNULL, or stdio: "ignore").',
  "The tool asks for input at a terminal. It blocks the event loop, or never returns.",
  "If it is only slow, raise --timeout.",
].join(" ");

export const toolCalls = probe({
  sends: "a tool call",
  stage: "use",
  needs: { tools },
  async *run({ connection, ask, era, version, calls, tools }) {
    for (const call of calls) {
      const name = show(call.name);
      const tool = tools?.find((it) => it.name === call.name);
      if (!tool) {
        yield { note: `${name} was not called: the server lists no such tool.` };
        continue;
      }
      const _meta = { progressToken: connection.freshId() };
      const headers = era === "modern" ? markedHeaders(tool.inputSchema, call.arguments) : {};
      const reply = await ask("tools/call", { ...call, _meta }, { headers });
      const said = reply.result?.isError ? `: ${show(firstText(reply.result))}` : "";
      yield { note: `In ${version}, the call of ${name} got ${outcome(reply)}${said}.` };
      if (connection.stdio && !reply.response) {
        yield toolHangs(`The tool ${name} got no response. ${HANG_CAUSES}`, reply);
        await connection.catchUp();
      } else if (yield* expectResponse(reply, `The tool ${name}`)) {
        yield* judgeCall(tool, call.arguments, reply);
      }
    }
  },
});

export const TOOL_PROBES = [
  probe({
    stage: "use",
    needs: { tools },
    async *run({ greeting: { result = {} }, tools = [] }) {
      const serverInfo = result.serverInfo ?? result._meta?.[META.serverInfo];
      const problems = await toolListProblems(tools, textOf(serverInfo?.name));
      yield* byCause([...problems, ...instructionProblems(result)]);
    },
  }),
  probe({
    sends: "a call of an unknown tool",
    stage: "use",
    needs: { tools },
    async *run({ ask, tools }) {
      if (!tools?.length) return;
      const reply = await ask("tools/call", { name: MADE_UP, arguments: {} });
      yield* expectError(unknownTool, -32602, "An unknown tool", reply);
    },
  }),
  probe({
    sends: "a request that lacks its required params",
    stage: "use",
    needs: { resources, prompts, tools },
    async *run({ connection, ask, era, resources, prompts, tools }) {
      const method =
        (resources?.length && "resources/read") ||
        (prompts?.length && "prompts/get") ||
        (tools?.length && "tools/call");
      // Over HTTP, the header that repeats the name is missing too, and may be refused first.
      if (!method || (era === "modern" && connection.http)) return;
      const reply = await ask(method, {}, { trivial: true });
      yield* expectError(wrongErrorCode, -32602, `${method} with empty params`, reply);
    },
  }),
  toolCalls,
];

function firstText({ content }: JsonObject): string {
  return textOf(asList(content).find((block) => block?.type === "text")?.text);
}

export async function* judgeCall(
  tool: JsonObject,
  given: JsonObject,
  reply: Omit<Reply, "connection">,
): AsyncGenerator<Finding> {
  const { result, error } = reply;
  const name = show(tool.name);
  const badInput = await valueProblem(tool.inputSchema, given, "arguments");
  const said = result?.isError ? firstText(result) : textOf(error?.message);
  if (BAD_OUTPUT.test(said)) {
    const message = `The SDK refused what ${name} returned. With an outputSchema, a tool must return structuredContent that fits it. It said ${show(said)}.`;
    yield outputSchemaUnfulfilled(message, reply);
    return;
  }
  if (!badInput && DEFECT.test(said)) {
    yield toolDefect(
      `${name} failed with what reads like a mistake in its code: ${show(said)}.`,
      reply,
    );
  }
  if (error) {
    // The specification allows -32602 for bad arguments.
    if ((badInput && error.code === -32602) || !isFailure(reply)) return;
    const message = `${name} failed with ${outcome(reply)}, which the model may never see.`;
    yield toolFailure(message, reply);
    return;
  }
  if (!result || (result.resultType ?? "complete") !== "complete") return;
  for (const [rule, problem] of resultProblems(result)) yield rule(`${name}: ${problem}`, reply);
  const { structuredContent } = result;
  const badOutput =
    structuredContent !== undefined &&
    (await valueProblem(tool.outputSchema, structuredContent, "structuredContent"));
  if (result.isError) {
    const message = `${name} failed, with structuredContent that breaks its outputSchema. The 1.x TypeScript client then throws, and the model never reads the error. Leave it out.`;
    if (badOutput) yield unusableResult(message, reply);
    return;
  }

  const text = asList(result.content).find((block) => block?.type === "text");
  if (/^(error|exception|traceback)\b/i.test(textOf(text?.text))) {
    yield toolFailure(`The result of ${name} reads like a failure, but lacks isError.`, reply);
  } else if (badInput) {
    const message = `${name} succeeded, although by its own schema ${badInput}.`;
    yield argumentsNotValidated(message, reply);
  }
  if (structuredContent === undefined) return;
  if (badOutput) {
    yield outputSchemaUnfulfilled(`${name} breaks its outputSchema: ${badOutput}.`, reply);
  }
  const badFormat = !badOutput && (await formatProblem(tool.outputSchema, structuredContent));
  if (badFormat) {
    const message = `The official TypeScript clients refuse the structuredContent of ${name} at ${badFormat}`;
    yield outputSchemaUnfulfilled(message, { ...reply, level: "warning" });
  }
  if (!text) {
    yield structuredWithoutText(`${name} gives clients that read only content no text.`, reply);
  }
}
