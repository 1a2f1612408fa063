import { TODO_THROW } from "../course/regions.ts";

const CATCH_CLAUSE = /\}\s*catch\s*\((\w+)(?::\s*\w+)?\)\s*\{/g;

/** Adds the prelude's hooks, without moving any line. A linked source map must not be read. */
export function withHooks(text: string): string {
  return text
    .replaceAll("sourceMappingURL=", "sourceMappingURL:")
    .replace(TODO_THROW, 'throw new __Todo("TODO $1")')
    .replace(CATCH_CLAUSE, "$& __caught($1);");
}
