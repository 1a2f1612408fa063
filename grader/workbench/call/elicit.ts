// Lets the person at the terminal answer an elicitation.

import { UsageError } from "../../engine/course/errors.ts";
import { color } from "../../engine/report/text.ts";
import { type Json, type JsonObject, textOf } from "../../engine/wire/json.ts";
import { splitWords } from "../words.ts";
import { type Field, fieldsIn, kindName, spell, valueFor } from "./fields.ts";
import type { Screen } from "./screen.ts";

/** Undefined if the person has gone. */
type Ask = (prompt: string) => Promise<string | undefined>;

const CANCEL = { action: "cancel" };
const YES_OR_NO = new Map([
  ["y", "true"],
  ["yes", "true"],
  ["n", "false"],
  ["no", "false"],
]);

export async function elicit(params: JsonObject, screen: Screen, ask: Ask): Promise<object> {
  screen.tell(`The server asks: ${textOf(params.message)}`, color.bold);
  const isUrl = params.mode === "url";
  if (isUrl)
    screen.tell(`If you trust this address, open it yourself: ${screen.line(textOf(params.url))}`);
  const action = await chooseAction(ask, isUrl ? "Will you open it?" : "Will you answer?");
  if (action !== "accept" || isUrl) return { action };

  const content: [string, Json][] = [];
  for (const field of fieldsIn(params.requestedSchema)) {
    const answer = await fillIn(field, screen, ask);
    if (!answer) return CANCEL;
    if (answer.value !== undefined) content.push([field.name, answer.value]);
  }
  return { action, content: Object.fromEntries(content) };
}

/** There is no default: an Enter that was pressed too early must not agree to anything. */
async function chooseAction(ask: Ask, question: string): Promise<string> {
  while (true) {
    const word = (await ask(`${question} [yes/no/cancel] `))?.trim().toLowerCase() ?? "cancel";
    if (YES_OR_NO.has(word)) return YES_OR_NO.get(word) === "true" ? "accept" : "decline";
    if (word === "c" || word === "cancel") return "cancel";
  }
}

async function fillIn(
  field: Field,
  screen: Screen,
  ask: Ask,
): Promise<{ value: Json } | undefined> {
  const { name, description, required, types } = field;
  const preset =
    field.default === undefined
      ? required
        ? ""
        : ", optional"
      : `, default ${spell(field.default)}`;
  if (description) screen.aside(description);
  while (true) {
    const text = await ask(screen.line(`${name} (${kindName(field)}${preset}): `));
    if (text === undefined) return undefined;
    if (text === "" && (!required || field.default !== undefined)) return { value: field.default };
    if (text === "") continue;
    try {
      const isItems = types.includes("array") && !text.startsWith("[");
      const truth = types.includes("boolean") ? YES_OR_NO.get(text.toLowerCase()) : undefined;
      return { value: valueFor(field, isItems ? splitWords(text) : [truth ?? text]) };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      screen.tell(error.message, color.red);
    }
  }
}
