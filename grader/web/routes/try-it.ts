import { Hono } from "hono";
import { labNames } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import type { Json } from "../../engine/wire/json.ts";
import { fieldsIn } from "../../workbench/call/fields.ts";
import { argumentsFor } from "../../workbench/call/request.ts";
import { itemsOfListing } from "../../workbench/call/surface.ts";
import { inputName, trialHtml } from "../pages/try-it.ts";
import type { Trials } from "../trials.ts";

/** A request names a lab's folder and nothing else, so no other program or address can be reached. */
export function tryItRoutes(trials: Trials): Hono {
  return new Hono().post("/:folder/try", async (c) => {
    const lab = labNames().find(({ folder }) => folder === c.req.param("folder"));
    if (!lab) return c.notFound();
    const form = new URLSearchParams(await c.req.text());
    const [name, action] = [form.get("name"), form.get("action")];
    const trial = await trials.of(lab.id, name === null && action === null);
    if (action !== null) {
      if (!trial.question) throw new UsageError("Your server no longer waits for this answer.");
      await trial.answer(responseTo(trial.question.params, action, form));
    } else if (name === null) {
      await trial.call();
    } else {
      const item = trial.listings.flatMap(itemsOfListing).find((each) => each.name === name);
      await trial.call(form.get("uri") ?? name, wordsIn(form, item?.schema));
    }
    return c.html(trialHtml(lab, trial, form).toString());
  });
}

function responseTo(params: Json, action: string, form: URLSearchParams): object {
  if (!["accept", "decline", "cancel"].includes(action))
    throw new UsageError("Use the form's buttons.");
  if (action !== "accept" || params?.mode === "url") return { action };
  const schema = params?.requestedSchema;
  return { action, content: argumentsFor(wordsIn(form, schema), schema) };
}

/** As they would be typed after `call`. An empty box is left out, unless it is a required text. */
function wordsIn(form: URLSearchParams, schema: Json): string[] {
  const mayBeEmpty = fieldsIn(schema).filter((it) => it.required && it.types.includes("string"));
  return [...form]
    .filter(([key]) => key.startsWith(inputName("")))
    .map(([key, text]) => ({ name: key.slice(inputName("").length), text }))
    .filter(({ name, text }) => text !== "" || mayBeEmpty.some((it) => it.name === name))
    .map(({ name, text }) => `${name}=${text}`);
}
