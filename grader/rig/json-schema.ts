// Validates values against a JSON Schema that the student's code has listed.

import { createContext, Script } from "node:vm";
import type { Tester } from "../engine/converse/tester.ts";
import { loadFactor } from "../engine/run/watchdog.ts";
import { clip, fieldsOf, type Json, textOf } from "../engine/wire/json.ts";

/** A pattern or a chain of $ref can take for ever, and this runs in the grader's own process. */
const TIME_LIMIT_MS = 2000;
let limited: { script: Script; context: { work?: () => unknown } } | undefined;

function withinTimeLimit<T>(work: () => T): T {
  limited ??= { script: new Script("work()"), context: createContext() };
  limited.context.work = work;
  return limited.script.runInContext(limited.context, {
    timeout: Math.round(TIME_LIMIT_MS * loadFactor()),
  });
}

/**
 * A function that says how a value breaks the schema, or gives undefined. A schema that cannot be
 * used fails the check. `what` names it: "The outputSchema of search".
 */
export async function schemaValidator(t: Tester, schema: Json, what: string) {
  const { Validator } = await t.graderWork(import("@cfworker/json-schema"));
  const draft = textOf(fieldsOf(schema).$schema).includes("draft-07") ? "7" : "2020-12";
  // The validator marks the schema, and takes a key whose value is undefined for present.
  const copy = (value: unknown) => JSON.parse(JSON.stringify(value) ?? "null");

  return (value: unknown): string | undefined => {
    try {
      const { errors } = withinTimeLimit(() =>
        new Validator(copy(schema), draft).validate(copy(value)),
      );
      // The last error is the innermost, but for a forbidden key that one does not name the cause.
      const error = errors.findLast(({ keyword }) => keyword !== "false") ?? errors[0];
      return error && `at ${error.instanceLocation}: ${error.error}`;
    } catch (error) {
      return t.fail(`${what} cannot be used: ${clip(textOf(fieldsOf(error).message), 200)}`);
    }
  };
}
