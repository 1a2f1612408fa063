// Valid results of a tool that a host cannot pass to a model, or that tell the model nothing.

import { itemsOf, type JsonObject, parseJson, show, textOf } from "../../../engine/wire/json.ts";
import type { Problem } from "./problems.ts";
import * as rules from "./rules.ts";

/** Claude Code's limits of 10,000 and 25,000 tokens, at about four characters each. */
const [LONG_TEXT, TOO_LONG_TEXT] = [40_000, 100_000];
const MAX_IMAGE_CHARACTERS = 5 * 2 ** 20;
/** The images that Claude's API takes, by how their Base64 starts. */
const IMAGE_STARTS = new Map([
  ["image/png", "iVBORw"],
  ["image/jpeg", "/9j/"],
  ["image/gif", "R0lGOD"],
  ["image/webp", "UklGR"],
]);
const UNWRITTEN_VALUE = /^(\[object \w+\]|undefined$|<(coroutine|generator|[\w.]+) object )/;
const SENTENCE_LENGTH = 160;
const STACK_TRACE = /^ +at .{1,300}:\d+|^Traceback \(most recent call last\)/m;

export function* resultProblems(result: JsonObject): Generator<Problem> {
  const blocks = itemsOf(result.content);
  const text = blocks.map((block) => textOf(block?.text ?? block?.resource?.text)).join("");
  if (result.isError && text.trim() === "") {
    yield [
      rules.unusableResult,
      "It failed with no text. Claude's API refuses that, and a model cannot correct its call.",
    ];
  } else if (blocks.length === 0 && result.structuredContent === undefined) {
    yield [rules.wording, "The result is empty. Say that it worked, or that nothing was found."];
  }
  if (text.length > TOO_LONG_TEXT) {
    yield [
      rules.unusableResult,
      "The result is over Claude Code's limit of about 25,000 tokens. Return it in pages.",
    ];
  } else if (text.length > LONG_TEXT) {
    yield [rules.context, "The result has over about 10,000 tokens. Return it in pages."];
  }
  // A long text may be a document that speaks of this mistake, and an error may quote an argument.
  const isSentence = !result.isError && text.length <= SENTENCE_LENGTH;
  if (UNWRITTEN_VALUE.test(text) || (isSentence && /\[object (Object|Promise)\]/.test(text))) {
    yield [
      rules.unusableResult,
      `Its text is ${show(text, SENTENCE_LENGTH)}. Await the value, and write it as JSON.`,
    ];
  } else if (itemsOf(parseJson(text)?.content)[0]?.type) {
    yield [
      rules.unusableResult,
      "Its text is a whole result written as JSON, so its isError and images are lost. It was wrapped twice.",
    ];
  } else if (/\p{Surrogate}/u.test(text)) {
    yield [
      rules.unusableResult,
      "Its text has half of a surrogate pair, which strict JSON parsers refuse. Was it cut inside an emoji?",
    ];
  } else if (result.isError && STACK_TRACE.test(text)) {
    yield [rules.wording, "The error has a stack trace. Name the field or the next step instead."];
  }
  for (const block of blocks) {
    if (block?.type === "image") yield* imageProblems(textOf(block.mimeType), textOf(block.data));
  }
}

function* imageProblems(mimeType: string, data: string): Generator<Problem> {
  const [real] = [...IMAGE_STARTS].find(([, start]) => data.startsWith(start)) ?? [];
  if (real ? real !== mimeType : !IMAGE_STARTS.has(mimeType)) {
    const fact = real ? `its data is ${real}` : "only PNG, JPEG, GIF and WebP can be sent";
    yield [
      rules.unusableResult,
      `An image has the type ${show(mimeType, 40)}, but ${fact}. Claude's API refuses the request.`,
    ];
  } else if (data === "" || data.length > MAX_IMAGE_CHARACTERS) {
    yield [rules.unusableResult, "An image is empty or over 5 MB, which Claude's API refuses."];
  }
}
