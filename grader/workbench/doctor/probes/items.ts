// Judges the entries of a list, beyond the shape that the wire rules demand.

import { type JsonObject, show, textOf } from "../../../engine/wire/json.ts";
import type { Reply } from "../../connect/connection.ts";
import { markProblem } from "../../connect/header-marks.ts";
import { errorRule, type Rule, warningRule } from "../../findings.ts";
import { excerptOf } from "../definitions/problems.ts";
import type { Probing } from "../probe.ts";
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
    if (page.method === "tools/list" && page.connection.era === "modern")
      problems.push([headerMark, markProblem(item.inputSchema)]);
    for (const [rule, problem] of problems.filter(([, problem]) => problem)) {
      // The item says more than its whole page would.
      const exchange = [...page.exchange.slice(0, 1), excerptOf(item)];
      yield rule(`${show(identity)} ${problem}.`, { exchange });
    }
  }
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
