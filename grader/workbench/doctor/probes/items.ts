// Judges the entries of a list, beyond the shape that the wire rules demand.

import type { Entry } from "../../../engine/converse/transcript.ts";
import { isObject, type JsonObject, show, textOf } from "../../../engine/wire/json.ts";
import type { Reply } from "../../connect/connection.ts";
import { markProblem } from "../../connect/header-marks.ts";
import { errorRule, type Rule, warningRule } from "../../findings.ts";
import type { Probing } from "../probe.ts";
import { schemaProblem } from "../schemas.ts";
import { asList } from "../values.ts";

// None of these repeats a group, which would overflow the stack on a text of some megabytes.
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const NOT_IN_A_URI = /[^\w\-.~:/?#[\]@!$&'()*+,;=%]|%(?![\da-f]{2})/i;
const TEMPLATE_EXPRESSION = /\{[+#./;?&]?([^{}]*)\}/g;
const TEMPLATE_VARIABLE = /^[\w.%]+(\*|:[1-9]\d{0,3})?$/;
const NOT_IN_A_TEMPLATE = /[{}\s"<>\\^`|]/;

const duplicateName = warningRule("duplicate-name", "server", {
  says: "A name or URI is listed once.",
  link: "2025-11-25/server/tools#tool-names",
});
const invalidUri = errorRule("invalid-uri", "server", {
  says: "URIs follow RFC 3986, and templates RFC 6570.",
  link: "2025-11-25/server/resources#custom-uri-schemes",
});
const unsafeIcon = warningRule("unsafe-icon", "server", {
  says: "Clients take an icon only from an https: or data: URI.",
  link: "2025-11-25/basic/index#icons",
});
const invalidSchema = errorRule("invalid-schema", "server", {
  says: "A schema is valid in its dialect, which is 2020-12 unless it names another.",
  link: "2025-11-25/basic/index#schema-validation",
});
const headerMark = errorRule("header-mark", "stateless", {
  says: "x-mcp-header gives a unique header name to a string, integer or boolean property.",
  link: "2026-07-28/server/tools#x-mcp-header",
});

/** A rule, and the end of a sentence that starts with the item's name, if the rule is broken. */
type Problem = [Rule, string | undefined];

export async function* judgeItems(items: JsonObject[], page: Reply): Probing {
  const seen = new Set<unknown>();
  for (const item of items) {
    const identity = item.uri ?? item.uriTemplate ?? item.name;
    const problems: Problem[] = [
      [duplicateName, seen.has(identity) ? `is in ${page.method} twice` : undefined],
      [invalidUri, uriProblem(item)],
      [unsafeIcon, iconProblem(item)],
    ];
    seen.add(identity);
    if (page.method === "tools/list") {
      problems.push(await schemaOf(item, "inputSchema"), await schemaOf(item, "outputSchema"));
      if (page.connection.era === "modern")
        problems.push([headerMark, markProblem(item.inputSchema)]);
    }
    for (const [rule, problem] of problems.filter(([, problem]) => problem)) {
      // The item says more than its whole page would.
      const excerpt: Entry = { from: "student", text: `… ${show(item, 2000)} …` };
      const exchange = [...page.exchange.slice(0, 1), excerpt];
      yield rule(`${show(identity)} ${problem}.`, { exchange });
    }
  }
}

async function schemaOf(tool: JsonObject, field: string): Promise<Problem> {
  const schema = tool[field];
  const problem = isObject(schema) ? await schemaProblem(schema) : undefined;
  return [invalidSchema, problem && `has an invalid ${field}: ${problem}`];
}

function uriProblem({ uri, uriTemplate }: JsonObject): string | undefined {
  if (typeof uri === "string" && (!SCHEME.test(uri) || NOT_IN_A_URI.test(uri))) {
    return "is no URI. It needs a scheme, and %-escapes for spaces and all that is not ASCII";
  }
  const literals = textOf(uriTemplate).replace(TEMPLATE_EXPRESSION, (whole, variables: string) =>
    variables.split(",").every((it) => TEMPLATE_VARIABLE.test(it)) ? "" : whole,
  );
  return NOT_IN_A_TEMPLATE.test(literals) ? "is no URI template" : undefined;
}

function iconProblem({ icons }: JsonObject): string | undefined {
  const unsafe = asList(icons).find((icon) => !/^(https|data):/i.test(textOf(icon?.src)));
  return unsafe ? `has the icon ${show(unsafe.src)}` : undefined;
}
