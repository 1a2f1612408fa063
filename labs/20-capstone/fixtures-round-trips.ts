// Given: what the conformance suite's `input-required-result-*` scenarios call.
// The server must be wrapped in `withRoundTrips`.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { ToolResult } from "../02-server/protocol.ts";
import type { Server } from "../02-server/server.ts";
import type { ToolHandler } from "../02-server/tools.ts";
import { missingCapability } from "../12-ask-the-client/declared.ts";
import { ELICIT, LIST_ROOTS, SAMPLE } from "../12-ask-the-client/questions.ts";
import { answersTo } from "../15-round-trips/round-trip-server.ts";
import { type InputRequest, type InputRequests, inputRequired } from "../15-round-trips/rounds.ts";

/** A form with one required field. */
export function formFor(field: string, message: string, type = "string"): InputRequest {
  const requestedSchema = { type: "object", properties: { [field]: { type } }, required: [field] };
  return { method: ELICIT, params: { message, requestedSchema } };
}

/** What the person put into a field, or that they did not. */
export function filledIn(answer: JsonObject, field: string): string {
  if (answer.action !== "accept") return "(no answer)";
  return String((answer.content as JsonObject)[field]);
}

export function says(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

function sample(text: string): InputRequest {
  const messages = [{ role: "user", content: { type: "text", text } }];
  return { method: SAMPLE, params: { messages, maxTokens: 100 } };
}

const NAME = formFor("name", "Your name, please");
const CONFIRM = formFor("ok", "Go ahead?", "boolean");
const ROOTS = { method: LIST_ROOTS, params: {} };
const ONE_OF_EACH = { user_name: NAME, greeting: sample("Say hello"), client_roots: ROOTS };

/** A handler that asks these questions, and then reports the answers and its state. */
function reporting(questions: InputRequests, state?: string): ToolHandler {
  return (_args, context) => {
    const answers = answersTo(context, questions);
    if (!answers || context.round?.state !== state) return inputRequired(questions, state);
    return says(JSON.stringify({ answers, state }));
  };
}

export function addRoundTripFixtures(server: Server): void {
  const add = (suffix: string, description: string, handler: ToolHandler) => {
    const name = `test_input_required_result_${suffix}`;
    server.tools.add({ name, description, inputSchema: { type: "object" } }, handler);
  };

  add("elicitation", "Asks for a name, and greets it", (_args, context) => {
    const answers = answersTo(context, { user_name: NAME });
    if (!answers) return inputRequired({ user_name: NAME });
    return says(`Hello, ${filledIn(answers.user_name, "name")}!`);
  });

  const capital = sample("Name the capital of France");
  add("sampling", "Asks the model", reporting({ capital_question: capital }));
  add("list_roots", "Asks for the roots", reporting({ client_roots: ROOTS }));
  add("request_state", "Gets its state back", reporting({ confirm: CONFIRM }, "state-ok"));
  add("tampered_state", "Has a state to tamper with", reporting({ confirm: CONFIRM }, "intact"));
  add("multiple_inputs", "Asks three things at once", reporting(ONE_OF_EACH, "all three"));

  add("capabilities", "Asks only what the client has declared", (args, context) => {
    const possible = Object.entries(ONE_OF_EACH).filter(
      ([, { method, params }]) => !missingCapability(context.client.capabilities, method, params),
    );
    return reporting(Object.fromEntries(possible))(args, context);
  });

  add("multi_round", "Asks for a name, and then for a colour", (_args, context) => {
    const { name } = (context.round?.state ?? {}) as { name?: string };
    const second = { step2: formFor("color", "A colour that you like") };
    if (name === undefined) {
      const answers = answersTo(context, { step1: NAME });
      if (!answers) return inputRequired({ step1: NAME }, {});
      // The next retry brings only the next answer, so this one has to travel in the state.
      return inputRequired(second, { name: filledIn(answers.step1, "name") });
    }
    const answers = answersTo(context, second);
    if (!answers) return inputRequired(second, { name });
    return says(`${name} likes ${filledIn(answers.step2, "color")}`);
  });

  server.prompts.add(
    { name: "test_input_required_result_prompt", description: "Asks what it should be about" },
    (_args, context) => {
      const questions = { user_context: formFor("context", "What is this about?") };
      const answers = answersTo(context, questions);
      if (!answers) return inputRequired(questions);
      const text = `Tell me about ${filledIn(answers.user_context, "context")}`;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    },
  );
}
