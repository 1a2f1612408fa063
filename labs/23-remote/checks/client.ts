// One user's client. Its requests go straight into the student's `fetch`.

import {
  bearer,
  CHALLENGE,
  challengeIn,
  containing,
  fetchFrom,
  type HeaderChanges,
  HttpClient,
  type HttpReply,
  including,
  isObject,
  type JsonObject,
  show,
  type Tester,
  ToolCall,
} from "../../../grader/author.ts";
import type { Draft } from "../settings.ts";
import type { Deployment, Instance } from "./deployment.ts";

export const SESSION_ID = "mcp-session-id";
export const NO_TOKEN = { authorization: undefined };

export class Client extends HttpClient {
  readonly user: string;
  /** Where its next request goes. */
  instance: Instance;
  /** When set, the body of a request follows its headers only once this resolves. */
  bodyDue?: Promise<void>;
  private readonly t: Tester;
  private readonly deployment: Deployment;

  constructor(t: Tester, deployment: Deployment, instance: Instance, user: string) {
    super(t, deployment.url.href, (...args) => {
      return fetchFrom(t, this.instance.served, this.bodyDue)(...args);
    });
    this.t = t;
    this.deployment = deployment;
    this.instance = instance;
    this.user = user;
    // A refused answer would otherwise leave the server waiting for it, and the check too.
    this.wire.connect(async (text) => {
      const reply = await this.exchange("POST", text, {});
      await reply.readToEnd();
      t.assert(reply.ok, `A message of ${show(user)} with a valid token got ${reply.status}.`);
    });
  }

  /** From now on it sends a new token of its user, with these changes to the claims. */
  useToken(claims: object = {}): void {
    const changes = Object.keys(claims).length > 0 ? ` with ${show(claims)}` : "";
    this.t.note(`${show(this.user)} gets a token${changes}`);
    this.secretHeaders = bearer(this.deployment.token(this.user, claims));
  }

  /** The id of its session, which it must have. */
  get sessionId(): string {
    const id = this.session[SESSION_ID];
    if (id) return id;
    this.t.about = "2 serveMcp";
    const advice = "Does serveMcp send clients of 2025-11-25 to `sessions` (TODO 3)?";
    return this.t.fail(`The response to initialize has no Mcp-Session-Id header. ${advice}`);
  }

  /** Posts a tool call, and waits only for the head of the reply. */
  postCall(name: string, args: object = {}, headers?: HeaderChanges): Promise<HttpReply> {
    return this.post(this.compose("tools/call", { name, arguments: args }), headers);
  }

  /** A request to list the tools, or the same headers with another HTTP method. */
  probe(method: string, headers?: HeaderChanges, path?: string): Promise<HttpReply> {
    const body = method === "POST" ? this.compose("tools/list") : undefined;
    return this.send(method, { body, headers, path });
  }

  /** A call that may ask the user. */
  start(name: string, args: object = {}, more?: object): ToolCall {
    return new ToolCall(this.t, this, name, args, more);
  }

  /** The result of a call that must succeed, with no question. */
  async call(name: string, args: object = {}, _meta?: object): Promise<JsonObject> {
    const response = await this.start(name, args, { _meta }).response("Nothing needs confirming");
    return this.succeeded(response, name);
  }

  succeeded(response: JsonObject, name: string): JsonObject {
    const { result, error } = response;
    if (isObject(result) && !result.isError) return result;
    const got = show(error ?? result?.content?.[0]?.text, 200);
    return this.t.fail(`${name} should succeed here, but it gave the error ${got}.`, response);
  }

  /** Starts to delete the draft, and waits for the question. */
  async askedToDelete({ title }: Draft): Promise<ToolCall> {
    const call = this.start("delete_draft", { title });
    const question = await call.question("The draft exists");
    this.t.match(question, { message: containing(title) }, "The question");
    return call;
  }

  /** Answers the open question, after which the call must succeed. */
  async answers(call: ToolCall, answer: object, why = "The user has answered"): Promise<void> {
    call.answer(answer);
    this.succeeded(await call.response(why), `${why}, so delete_draft`);
  }

  /** Fails unless the reply has this status, and a challenge that leads to a token with the scope. */
  challenged(reply: HttpReply, status: 401 | 403, what: string, scope: string): void {
    reply.expect(status, what);
    const expected = {
      resource_metadata: this.deployment.metadataUrl.href,
      scopes: including(scope),
      ...(status === 403 && { error: "insufficient_scope" }),
    };
    this.t.match(challengeIn(reply), expected, CHALLENGE);
  }
}

/** Whether the text of a draft is anywhere in this message. */
export function reveals(message: unknown, { text }: Draft): boolean {
  return JSON.stringify(message).includes(text);
}
