// What several checks look for in a tool's result.

import {
  anyObject,
  anyText,
  fieldsOf,
  itemsOf,
  type Json,
  type JsonObject,
  schemaValidator,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";

export const blocksIn = (result: Json, type: string): Json[] =>
  itemsOf(result?.content).filter((block) => block?.type === type);

export const linksIn = (result: Json): Json[] => blocksIn(result, "resource_link");

export const onlyUri = (t: Tester, result: Json): string =>
  t.match(linksIn(result), [{ uri: anyText }] as const, "The list of resource links")[0].uri;

export function textIn(result: Json): string {
  const texts = blocksIn(result, "text").map((block) => textOf(block?.text));
  return texts.join("\n");
}

/** As other languages count characters: an emoji is one. */
export const lengthOf = (text: string): number => [...text].length;

/** Each of `wanted` once, in any order, and nothing else. */
export function mustBeThese(t: Tester, paths: string[], wanted: string[], what: string): void {
  const twice = paths.find((path, at) => paths.indexOf(path) !== at);
  t.assert(twice === undefined, `${what} shows ${show(twice)} twice.`);
  const lacking = wanted.find((path) => !paths.includes(path));
  t.assert(lacking === undefined, `${what} lacks ${show(lacking)}. It has ${show(paths)}.`);
  const extra = paths.find((path) => !wanted.includes(path));
  t.assert(extra === undefined, `${what} has ${show(extra)}, which does not belong there.`);
}

/** Each result fits the tool's outputSchema, and the first one fits no more after any of `changes`. */
export async function mustFitSchema(
  t: Tester,
  tool: JsonObject,
  results: JsonObject[],
  changes: object[],
): Promise<void> {
  const name = textOf(tool.name);
  const what = `The outputSchema of ${name}`;
  const { outputSchema } = t.match(tool, { outputSchema: anyObject }, `The listed ${name}`);
  const problemOf = await schemaValidator(t, outputSchema, what);
  for (const result of results) {
    const problem = problemOf(result.structuredContent);
    const message = `A client may refuse this result of ${name}. Its structuredContent breaks the outputSchema ${problem}`;
    t.assert(!problem, message, result);
  }
  for (const change of changes) {
    const [[key, value] = []] = Object.entries(change);
    const wrong = value === undefined ? `without ${key}` : `whose ${key} is ${show(value)}`;
    const problem = problemOf({ ...fieldsOf(results[0]?.structuredContent), ...change });
    t.assert(problem, `${what} does not describe the result: it allows one ${wrong}.`);
  }
}

/** The text blocks hold each of the facts, as it is or inside JSON. */
export function mustSayInText(t: Tester, result: JsonObject, facts: (string | undefined)[]): void {
  const text = textIn(result);
  for (const fact of facts.filter((it) => it !== undefined)) {
    const isThere = text.includes(fact) || text.includes(JSON.stringify(fact).slice(1, -1));
    const message = `No text block has ${show(fact)}. Some hosts show the model only \`content\`.`;
    t.assert(isThere, message, result);
  }
}
