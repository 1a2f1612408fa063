// Which lab teaches what a scenario tests. docs/conformance.md spells the same map out.

import type { Scenario } from "./suite.ts";

/** The first match counts. */
const LABS_BY_NAME: [RegExp, string][] = [
  [/^auth\//, "17-auth"],
  [/^tasks-/, "16-tasks"],
  [/^(input-required-result-|sep-2322-)/, "15-round-trips"],
  [/^(server-stateless|caching|request-metadata|sep-2164-|http-)/, "14-stateless"],
  [/^(server-sse-|server-session-|sse-retry|dns-rebinding-)/, "13-http"],
  [/elicitation|sampling/, "12-ask-the-client"],
  [/logging|progress|subscribe|^completion-/, "11-long-calls"],
  [/^(initialize|tools_call|json-schema-ref-|json-schema-.*-preservation)/, "03-client"],
  [/^(server-initialize|ping|tools-|resources-|prompts-|json-schema-)/, "02-server"],
];

export function labFor({ name }: Pick<Scenario, "name">): string | undefined {
  return LABS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
}
