// Given: the fixtures that need something from the client. Each is written once, as a round trip
// (lab 15). In a 2025-11-25 session its questions go out as requests (lab 12).

import type { Server } from "../02-server/server.ts";
import type { ToolHandler } from "../02-server/tools.ts";
import { missingCapability } from "../12-ask-the-client/declared.ts";
import { answersTo } from "../15-round-trips/round-trip-server.ts";
import { type InputRequests, inputRequired } from "../15-round-trips/rounds.ts";
import { fromUser } from "./fixture-content.ts";
import { form, NAME_FORM, ROOTS, STRING, sample, say, text, tool } from "./fixture-kit.ts";

const DEFAULTS_FORM = form("Check these details", {
  name: { type: "string", default: "John Doe" },
  age: { type: "integer", default: 30 },
  score: { type: "number", default: 95.5 },
  status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
  verified: { type: "boolean", default: true },
});

const numbered = (stem: string) => [1, 2, 3].map((number) => `${stem}${number}`);
const TITLED = numbered("value").map((value) => ({ const: value, title: value.toUpperCase() }));
const CHOICES_FORM = form("Choose in five ways", {
  untitledSingle: { type: "string", enum: numbered("option") },
  titledSingle: { type: "string", oneOf: TITLED },
  legacyEnum: { type: "string", enum: numbered("opt"), enumNames: numbered("Option ") },
  untitledMulti: { type: "array", items: { type: "string", enum: numbered("option") } },
  titledMulti: { type: "array", items: { anyOf: TITLED } },
});

const OK_FORM = form("Is this right?", { ok: { type: "boolean" } }, ["ok"]);
const ONE_OF_EACH = { user_name: NAME_FORM, greeting: sample("Greet me."), client_roots: ROOTS };

/** Tool name to the questions that it asks. */
const ASKERS: Record<string, InputRequests> = {
  test_elicitation_sep1034_defaults: { details: DEFAULTS_FORM },
  test_elicitation_sep1330_enums: { choices: CHOICES_FORM },
  test_streaming_elicitation: { user_name: NAME_FORM },
  test_missing_capability: { greeting: sample("Greet me.") },
  test_input_required_result_elicitation: { user_name: NAME_FORM },
  test_input_required_result_sampling: { capital_question: sample("Name France's capital.") },
  test_input_required_result_list_roots: { client_roots: ROOTS },
};

/** The same, for tools that also hand the client a state to bring back. */
const ASKERS_WITH_STATE: Record<string, InputRequests> = {
  test_input_required_result_request_state: { confirm: OK_FORM },
  test_input_required_result_tampered_state: { confirm: OK_FORM },
  test_input_required_result_multiple_inputs: ONE_OF_EACH,
};

export function addQuestions({ tools, prompts }: Server): void {
  for (const [name, questions] of Object.entries(ASKERS)) {
    tools.add(tool(name, "Asks the client, and repeats the answer"), asking(questions));
  }
  for (const [name, questions] of Object.entries(ASKERS_WITH_STATE)) {
    tools.add(tool(name, "Asks the client, which carries a state"), asking(questions, "state-ok"));
  }
  tools.add(
    tool("test_sampling", "Borrows the host's model", { prompt: STRING }),
    (args, context) => asking({ reply: sample(String(args.prompt)) })(args, context),
  );
  tools.add(tool("test_elicitation", "Shows a form", { message: STRING }), (args, context) => {
    const account = form(String(args.message), { username: STRING, email: STRING });
    return asking({ account })(args, context);
  });
  tools.add(
    tool("test_input_required_result_capabilities", "Asks only what the client has declared"),
    (args, context) => {
      const declared = Object.entries(ONE_OF_EACH).filter(
        ([, { method }]) => !missingCapability(context.client.capabilities, method),
      );
      return asking(Object.fromEntries(declared))(args, context);
    },
  );
  tools.add(tool("test_input_required_result_multi_round", "Asks twice"), askTwice);

  prompts.add(
    { name: "test_input_required_result_prompt", description: "Asks first" },
    (_args, context) => {
      const questions = { user_context: form("What about?", { context: STRING }, ["context"]) };
      const answers = answersTo(context, questions);
      return answers
        ? fromUser(text(`Write about ${JSON.stringify(answers)}`))
        : inputRequired(questions);
    },
  );
}

function asking(questions: InputRequests, state?: string): ToolHandler {
  return (_args, context) => {
    const answers = answersTo(context, questions);
    if (!answers || context.round?.state !== state) return inputRequired(questions, state);
    return say(JSON.stringify({ answers, state }));
  };
}

/** The server remembers nothing, so the first answer rides along in the state. */
const askTwice: ToolHandler = (_args, context) => {
  const first = { step1: NAME_FORM };
  const second = { step2: form("Which colour do you like?", { color: STRING }, ["color"]) };
  const carried = context.round?.state as { earlier?: object } | undefined;

  const earlier = carried?.earlier ?? answersTo(context, first);
  if (!earlier) return inputRequired(first, {});
  const later = answersTo(context, second);
  return later ? say(JSON.stringify({ ...earlier, ...later })) : inputRequired(second, { earlier });
};
