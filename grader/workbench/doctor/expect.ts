// What many probes ask of a reply. Call these with `yield*`.

import { needsToken, outcome, type Reply, unanswered } from "../connect/connection.ts";
import { errorRule, type Finding, type Rule, warningRule } from "../findings.ts";
import type { Probing } from "./probe.ts";

export const declaredNotServed = errorRule("declared-not-served", "surface", {
  says: "A declared capability is served.",
  link: "2025-11-25/basic/lifecycle#operation",
});
export const capabilityNotDeclared = errorRule("capability-not-declared", "surface", {
  says: "A server declares each feature that it serves.",
  link: "2025-11-25/server/tools#capabilities",
});
export const optionalParamsRequired = errorRule("optional-params-required", "server", {
  says: "A list request and a ping need no params.",
  link: "2025-11-25/schema",
});
export const wrongErrorCode = warningRule("error-code", "server", {
  says: "Bad JSON gets -32700, and bad params get -32602.",
  link: "https://www.jsonrpc.org/specification#error_object",
});
const wrongErrorStatus = errorRule("error-status", "stateless", {
  says: "An unknown method gets 404. A bad version or _meta gets 400.",
  link: "2026-07-28/basic/transports/streamable-http#protocol-version-header",
});

/** Whether a response came. If not, that is a finding, and the server must show that it lives. */
export async function* expectResponse(reply: Reply, what = reply.method): Probing<boolean> {
  if (needsToken(reply)) {
    yield { note: `${reply.method} was not examined: it needs a token that allows it.` };
    return false;
  }
  if (reply.response) return true;
  yield unanswered(`${what} got ${outcome(reply)}.`, reply);
  await reply.connection.catchUp();
  return false;
}

/** Whether it got this error. `what` starts a sentence: "An unknown prompt". */
export async function* expectError(
  rule: Rule,
  code: number,
  what: string,
  reply: Reply,
): Probing<boolean> {
  if (!(yield* expectResponse(reply, what))) return false;
  if (reply.error?.code === code) return true;
  yield rule(`${what} got ${outcome(reply)}, not the error ${code}.`, reply);
  return false;
}

/** Whether a request went as a plainer one did. `what` starts a sentence. */
export function* expectAlike(
  rule: Rule,
  what: string,
  reply: Reply,
  plain: Reply,
): Generator<Finding, boolean> {
  if (outcome(reply) === outcome(plain)) return true;
  yield rule(`${what} got ${outcome(reply)}. A plainer request gets ${outcome(plain)}.`, reply);
  return false;
}

/** For the errors whose HTTP status revision 2026-07-28 fixes. */
export async function* expectStatus(status: number, what: string, reply: Reply): Probing {
  if (reply.connection.era !== "modern" || !reply.http || reply.http.status === status) return;
  yield wrongErrorStatus(`${what} got the status ${reply.http.status}, not ${status}.`, reply);
}

/** Two codes only say that doctor declared no capabilities, or has no user to ask. */
export function isFailure({ error }: Pick<Reply, "error">): boolean {
  return Boolean(error) && error?.code !== -32021 && error?.code !== -32042;
}
