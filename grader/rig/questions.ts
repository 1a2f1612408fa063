// Seeded questions that a server puts to its client, each with an answer that fits.

import type { Tester } from "../engine/converse/tester.ts";
import { someTextBlock } from "./samples.ts";

export const ELICIT = "elicitation/create";
export const SAMPLE = "sampling/createMessage";
export const LIST_ROOTS = "roots/list";

/** The capabilities of a client that can be asked all three. */
export const OFFERS_ALL = { elicitation: {}, sampling: {}, roots: {} };

export interface Question {
  /** Its key in `inputRequests` and `inputResponses`. */
  key: string;
  request: { method: string; params: Record<string, unknown> };
  answer: object;
}

export function someElicitation(t: Tester) {
  const field = t.random.name();
  const properties = { [field]: { type: "string" } };
  const requestedSchema = { type: "object", properties, required: [field] };
  return {
    key: t.random.name(),
    request: { method: ELICIT, params: { message: t.random.text(), requestedSchema } },
    answer: { action: "accept" as const, content: { [field]: t.random.text() } },
  };
}

/** An elicitation in URL mode, which OFFERS_ALL does not cover. */
export function someVisit(t: Tester): Question {
  const url = `https://example.com/${t.random.plainName()}`;
  const params = { mode: "url", message: t.random.text(), url };
  return {
    key: t.random.name(),
    request: { method: ELICIT, params },
    answer: { action: "accept" },
  };
}

export function someSampling(t: Tester) {
  const messages = [{ role: "user" as const, content: someTextBlock(t) }];
  const params = { messages, maxTokens: t.random.int(10, 99), systemPrompt: t.random.text() };
  const [content, model] = [someTextBlock(t), t.random.name()];
  return {
    key: t.random.name(),
    request: { method: SAMPLE, params },
    answer: { role: "assistant" as const, content, model, stopReason: "endTurn" },
  };
}

export function someRootsRequest(t: Tester) {
  const root = () => ({ uri: `file:///projects/${t.random.name()}`, name: t.random.text() });
  return {
    key: t.random.name(),
    request: { method: LIST_ROOTS, params: {} },
    answer: { roots: [root(), root()] },
  };
}

/** The `inputRequests` that ask these questions. */
export function requestsOf(...questions: Question[]) {
  return Object.fromEntries(questions.map(({ key, request }) => [key, request]));
}

/** The `inputResponses` that answer them. */
export function responsesTo(...questions: Question[]) {
  return Object.fromEntries(questions.map(({ key, answer }) => [key, answer]));
}
