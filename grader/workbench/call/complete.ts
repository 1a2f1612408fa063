// What Tab offers at the prompt.

import { itemsOf, textOf } from "../../engine/wire/json.ts";
import { fieldsIn, spell } from "./fields.ts";
import type { Session } from "./session.ts";
import { itemsOfListing, surfaceOf } from "./surface.ts";

/** The ways to go on with the last word of the line, and that word. */
export async function completions(
  session: Session,
  commands: string[],
  line: string,
): Promise<[string[], string]> {
  const [name = "", ...rest] = line.trimStart().split(/\s+/);
  const word = rest.at(-1) ?? name;
  const items = (await surfaceOf(session)).flatMap(itemsOfListing);
  const fields = fieldsIn(items.find((item) => item.name === name)?.schema);
  const field = fields.find((it) => word.startsWith(`${it.name}=`));

  let offers: string[];
  if (rest.length === 0 || name === ".help") {
    offers = [...items.map((it) => it.name.replace(/\{.*/, "")), ...commands];
  } else if (field) {
    const truths = field.types.includes("boolean") ? ["true", "false"] : [];
    const values = name.startsWith("/")
      ? await serverOffers(session, name.slice(1), field.name, word.slice(field.name.length + 1))
      : [...[...field.choices, ...field.items.choices].map(spell), ...truths];
    offers = values.map((it) => `${field.name}=${it.replaceAll(" ", "\\ ")}`);
  } else {
    offers = fields.map((it) => `${it.name}=`).filter((it) => !rest.some((w) => w.startsWith(it)));
  }
  return [offers.filter((offer) => offer.startsWith(word)), word];
}

async function serverOffers(
  session: Session,
  prompt: string,
  name: string,
  value: string,
): Promise<string[]> {
  if (!session.greeting.capabilities?.completions) return [];
  const params = { ref: { type: "ref/prompt", name: prompt }, argument: { name, value } };
  const { result } = await session.send({ method: "completion/complete", params });
  return itemsOf(result?.completion?.values).map(textOf);
}
