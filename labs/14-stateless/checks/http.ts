// The grader's ends of Streamable HTTP as of 2026-07-28.

import {
  answerHttp,
  anyObject,
  fieldsOf,
  type HeaderChanges,
  type HttpClient,
  type HttpRequest,
  httpClient,
  JSON_TYPE,
  type Json,
  type JsonObject,
  modernMeta,
  parseJson,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type { EndpointKind } from "./harness.ts";
import type { Service } from "./service.ts";

type Asking = [method: string, params?: object, changes?: HeaderChanges];

function describe(changes: HeaderChanges): string {
  const each = ([name, value]: [string, unknown]) =>
    value === undefined ? `no ${name} header` : `the header ${name}: ${show(value)}`;
  return Object.entries(changes).map(each).join(" and ");
}

/** Requests whose replies must have the right status, as well as the right response. */
export function withStatuses(t: Tester, client: HttpClient) {
  async function response(status: number, pattern: object, ...[method, params, changes]: Asking) {
    const reply = await client.post(client.compose(method, params), changes);
    const violations = t.violations.length;
    let message: Json;
    do message = await reply.next(`an answer to ${method}`);
    while (message?.method !== undefined);

    // One bug costs once: a wrong reply costs this check, and a right one that only breaks a wire
    // rule, such as a refusal without its id, costs the wire rules.
    const broken = t.violations.splice(violations);
    const what = `${method}${changes ? ` with ${describe(changes)}` : ""}`;
    const wrong = `The reply to ${what} should have the status ${status}, but has ${reply.status}.`;
    t.assert(reply.status === status, wrong, message);
    const matched = t.match(message, pattern, `The response to ${what}`);
    t.violations.push(...broken);
    return fieldsOf(matched);
  }
  return {
    client,
    async result(...asking: Asking) {
      return (await response(200, { error: undefined, result: anyObject }, ...asking)).result;
    },
    async error(status: number, code: number, ...asking: Asking) {
      return (await response(status, { error: { code } }, ...asking)).error;
    },
  };
}

/** Puts the service behind the student's endpoint, and plays a modern client of it. */
export async function overHttp(t: Tester, service: Service, kind: EndpointKind = "unchecked") {
  const { url, close } = await service.remote.serve(kind, { marker: service.marker });
  t.cleanUp(close);
  const client = httpClient(t, url);
  client.wire.meta = modernMeta();
  return { url, ...withStatuses(t, client) };
}

/** Plays an HTTP server for the student's client. Each request is answered through the wire. */
export async function playServer(t: Tester) {
  const wire = t.wire("client");
  const posts: HttpRequest[] = [];
  function keep(request: HttpRequest): void {
    if (request.method !== "POST") request.respond(405);
    else if (request.message?.id === undefined) request.respond(202);
    else posts.push(request);
  }
  wire.connect((text) => {
    const response = parseJson(text);
    const status = response?.error ? 400 : 200;
    const post = posts.find((each) => each.message?.id === response?.id && !each.isAnswered);
    post?.respond(status, text, { "content-type": JSON_TYPE });
  });
  return {
    wire,
    url: await answerHttp(t, keep, wire),
    /** The POST in which this request came. */
    postOf: (request?: JsonObject) => posts.findLast(({ message }) => message?.id === request?.id),
  };
}
