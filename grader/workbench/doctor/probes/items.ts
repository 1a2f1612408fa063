// Judges the entries of a list, beyond the shape that the wire rules demand.

import { isObject, type Json, show } from "../../../engine/wire/json.ts";
import type { Reply } from "../link.ts";
import { markProblem } from "../mirroring.ts";
import type { RuleId } from "../rules/all.ts";
import { schemaProblem } from "../schemas.ts";
import type { Visit } from "./probe.ts";

const URI = /^[a-z][a-z\d+.-]*:([\w\-.~:/?#[\]@!$&'()*+,;=]|%[\da-f]{2})*$/i;
const TEMPLATE_EXPRESSION =
  /\{[+#./;?&]?[\w.%]+(\*|:[1-9]\d{0,3})?(,[\w.%]+(\*|:[1-9]\d{0,3})?)*\}/g;
const NOT_IN_A_TEMPLATE = /[{}\s"<>\\^`|]/;

export async function judgeItems(v: Visit, key: string, items: Json[], page: Reply): Promise<void> {
  const seen = new Set<unknown>();
  for (const item of items) {
    // The item says more than its whole page would.
    const exchange = [
      ...page.exchange.slice(0, 1),
      { from: "student" as const, text: `… ${show(item, 2000)} …` },
    ];
    const identity = item.uri ?? item.uriTemplate ?? item.name;
    const report = (rule: RuleId, problem?: string) =>
      problem && v.report(rule, `${show(identity)} ${problem}.`, { exchange });

    report("duplicate-name", seen.has(identity) ? `is in ${page.method} twice` : undefined);
    seen.add(identity);
    report("invalid-uri", uriProblem(item));
    report("unsafe-icon", iconProblem(item));
    if (key !== "tools") continue;
    for (const field of ["inputSchema", "outputSchema"]) {
      const problem = isObject(item[field]) && (await schemaProblem(item[field]));
      if (problem) report("invalid-schema", `has an invalid ${field}: ${problem}`);
    }
    if (v.era === "modern") report("header-mark", markProblem(item.inputSchema));
  }
}

function uriProblem({ uri, uriTemplate }: Json): string | undefined {
  if (typeof uri === "string" && !URI.test(uri)) {
    return "is no URI. It needs a scheme, and %-escapes for spaces and all that is not ASCII";
  }
  const literals =
    typeof uriTemplate === "string" ? uriTemplate.replace(TEMPLATE_EXPRESSION, "") : "";
  return NOT_IN_A_TEMPLATE.test(literals) ? "is no URI template" : undefined;
}

function iconProblem({ icons }: Json): string | undefined {
  const unsafe = [icons ?? []].flat().find((icon) => !/^(https|data):/i.test(icon?.src));
  return unsafe ? `has the icon ${show(unsafe.src)}` : undefined;
}
