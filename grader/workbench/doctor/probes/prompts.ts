// Gets prompts, and asks for the completion of their arguments.

import { type JsonObject, show } from "../../../engine/wire/json.ts";
import { outcome } from "../../connect/connection.ts";
import { warningRule } from "../../findings.ts";
import {
  capabilityNotDeclared,
  declaredNotServed,
  expectError,
  expectResponse,
  isFailure,
} from "../expect.ts";
import { type Fetched, fetchItem, firstFew, listedNotServed } from "../fetch-items.ts";
import { MADE_UP, probe } from "../probe.ts";
import { asList, spell } from "../values.ts";
import { prompts } from "./lists.ts";

const promptError = warningRule("prompt-error", "server", {
  says: "An unknown prompt or a missing argument gets -32602.",
  link: "2025-11-25/server/prompts#error-handling",
});
const completionError = warningRule("completion-error", "long-calls", {
  says: "Completion for an unknown prompt gets -32602.",
  link: "2025-11-25/server/utilities/completion#error-handling",
});

export const promptGets = probe({
  sends: "prompts/get",
  stage: "use",
  needs: { prompts },
  async *run({ connection, prompts = [] }) {
    const replies: Fetched[] = [];
    for (const [index, prompt] of (yield* firstFew(prompts, "prompts")).entries()) {
      const [what, required] = [`The prompt ${show(prompt.name)}`, requiredArguments(prompt)];
      const values = Object.fromEntries(required.map((name) => [name, "1"]));
      const params = { name: prompt.name, arguments: values };
      const reply = await fetchItem(connection, "prompts/get", params, index);
      if (!(yield* expectResponse(reply, what))) break;
      replies.push(reply);
      // It may refuse the values that doctor made up.
      if (isFailure(reply) && (required.length === 0 || reply.error?.code === -32601)) {
        yield listedNotServed(`${what} is listed, but got ${outcome(reply)}.`, reply);
      }
    }
    return replies;
  },
});

export const PROMPT_PROBES = [
  promptGets,
  probe({
    sends: "a wrong prompts/get",
    stage: "use",
    needs: { prompts },
    async *run({ ask, prompts }) {
      if (!prompts?.length) return;
      const unknown = await ask("prompts/get", { name: MADE_UP });
      yield* expectError(promptError, -32602, "An unknown prompt", unknown);
      const name = prompts.find((prompt) => requiredArguments(prompt).length > 0)?.name;
      if (name === undefined) return;
      const empty = await ask("prompts/get", { name, arguments: {} });
      yield* expectError(
        promptError,
        -32602,
        `${show(name)} without its required arguments`,
        empty,
      );
    },
  }),
  probe({
    sends: "completion/complete",
    stage: "use",
    needs: { prompts },
    async *run({ ask, capabilities, version, prompts }) {
      const prompt = prompts?.find((it) => it.arguments?.[0]?.name);
      const isDeclared = Boolean(capabilities.completions);
      if (!prompt && !isDeclared) return;
      const argument = { name: prompt?.arguments?.[0]?.name ?? MADE_UP, value: "" };
      const complete = (name: unknown) => {
        const params = { ref: { type: "ref/prompt", name }, argument };
        return ask("completion/complete", params, { trivial: !isDeclared });
      };
      const reply = await complete(prompt?.name ?? MADE_UP);
      if (!isDeclared) {
        if (!reply.result?.completion?.values?.length || version < "2025-03-26") return;
        const message = 'It completes arguments, but the capabilities lack "completions".';
        yield capabilityNotDeclared(message, reply);
      } else if (reply.error?.code === -32601) {
        const message = '"completions" is declared, but completion/complete is unknown.';
        yield declaredNotServed(message, reply);
      } else if (yield* expectResponse(reply)) {
        const unknown = prompt ? await complete(MADE_UP) : reply;
        yield* expectError(completionError, -32602, "Completion for an unknown prompt", unknown);
      }
    },
  }),
];

function requiredArguments(prompt: JsonObject): string[] {
  return asList(prompt.arguments).flatMap((it) => (it?.required ? [spell(it.name)] : []));
}
