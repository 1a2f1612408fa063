// The grader's ends of Streamable HTTP as of 2026-07-28.

import {
  answerHttp,
  type HeaderChanges,
  type HttpClient,
  type HttpRequest,
  httpClient,
  JSON_TYPE,
  type Json,
  type JsonObject,
  modernMeta,
  parseJson,
  type Tester,
} from "../../../grader/author.ts";
import type { EndpointKind } from "./harness.ts";
import type { Service } from "./service.ts";

type Asking = [method: string, params?: object, changes?: HeaderChanges];

/** Requests whose replies must have the right status, as well as the right response. */
export function withStatuses(t: Tester, client: HttpClient) {
  async function response(status: number, ...[method, params, changes]: Asking) {
    const request = client.compose(method, params);
    const reply = await client.post(request, changes);
    // In this era a refusal has its request's id too, so the wire rules see every body.
    let message: Json;
    do message = await reply.next(`an answer to ${method}`);
    while (message !== undefined && (message?.id !== request.id || message.method !== undefined));
    const wrong = `This reply should have the status ${status}, but has ${reply.status}.`;
    t.assert(reply.status === status, wrong, message);
    return message ?? t.fail(`The reply to ${method} has no response with the id ${request.id}.`);
  }
  return {
    client,
    async result(...asking: Asking) {
      const answer = await response(200, ...asking);
      t.assert(answer.result, `This ${asking[0]} should succeed.`, answer);
      return answer.result;
    },
    async error(status: number, code: number, ...asking: Asking) {
      return t.match(await response(status, ...asking), { error: { code } }, "The response").error;
    },
  };
}

/** Puts the service behind the student's endpoint, and plays a modern client of it. */
export async function overHttp(t: Tester, service: Service, kind: EndpointKind = "unchecked") {
  const { url, close } = await service.remote.serve(kind, service.marker);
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
