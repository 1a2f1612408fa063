import {
  accept,
  anyText,
  contentWithText,
  itemsOf,
  type Json,
  type JsonObject,
  type Matched,
  OpenedServer,
  oneOf,
  show,
  type Tester,
  ToolCall,
  textOf,
} from "../../../grader/author.ts";

export const YES = accept({ confirm: true });

export interface Letter {
  from: string;
  text: string;
  recipients: string[];
}

export interface Draft extends Letter {
  draft_id: string;
}

/** Addresses that are in no order, so that sorting them shows. */
export function someAddresses(t: Tester, count: number): string[] {
  const sorted = Array.from({ length: count }, () => `${t.random.name()}@example.com`).sort();
  return [...sorted.slice(1), ...sorted.slice(0, 1)];
}

export const textIn = (result: Json): string =>
  itemsOf(result?.content)
    .map((block) => textOf(block?.text))
    .join("\n");

/** The text with one character changed, so many places before its last. */
export function alter(text: string, places: number): string {
  const at = Math.max(0, text.length - 1 - places);
  return text.slice(0, at) + (text[at] === "0" ? "1" : "0") + text.slice(at + 1);
}

type Opening = Pick<Client, "wire" | "era" | "greeting" | "user" | "close">;

/** One user's connection to the student's server. */
export class Client extends OpenedServer {
  readonly user: string;
  readonly close: () => Promise<unknown>;

  constructor(t: Tester, opening: Opening) {
    super(t, opening);
    this.user = opening.user;
    this.close = opening.close;
  }

  call(name: string, args: object = {}, more?: object): ToolCall {
    return new ToolCall(this.t, this, name, args, more);
  }

  /** The fields of a call that must now succeed, with no more questions. */
  async fields<P>(
    call: ToolCall,
    pattern: P,
    why = "There is nothing to ask",
  ): Promise<Matched<P>> {
    const response = await call.response(why);
    const { result, error } = response;
    const failure = error
      ? `the error ${show(error)}`
      : `a tool error: ${show(textIn(result), 200)}`;
    this.t.assert(
      !error && !result?.isError,
      `This call should succeed. It gave ${failure}.`,
      response,
    );
    this.t.match(result, { structuredContent: pattern }, "The result");
    return this.t.match(result?.structuredContent, pattern, "The result");
  }

  /** The text of the tool error in which a call must now end. `why` is like "The draft has expired". */
  async toolError(call: ToolCall, why: string): Promise<string> {
    const response = await call.response(why);
    const got = response.error ? "a JSON-RPC error" : "a success";
    const wrongKind = `${why}, so this should be a result with isError: true. It is ${got}.`;
    this.t.assert(response.result?.isError === true, wrongKind, response);
    this.t.match(response.result, { content: contentWithText }, "The tool error");
    return textIn(response.result);
  }

  /** A call with a handle that must not work. Gives the error's text, without the handle. */
  async refusesHandle(name: string, draft_id: string, why: string): Promise<string> {
    const addresses = name === "add_recipients" ? someAddresses(this.t, 1) : undefined;
    const text = await this.toolError(this.call(name, { draft_id, addresses }), why);
    const noAdvice = `${why}, so the error should name create_draft. It says ${show(text)}.`;
    this.t.assert(text.includes("create_draft"), noAdvice);
    return text.replaceAll(draft_id, "ID");
  }

  /** Another user's handle must get the same error as an unknown one of the same form. */
  async refusesForeign(name: string, { draft_id }: Draft): Promise<void> {
    const foreign = await this.refusesHandle(name, draft_id, "The draft is another user's");
    const madeUp = alter(draft_id, 8);
    const unknown = await this.refusesHandle(name, madeUp, "There is no such draft");
    const tells = `The error tells that the draft exists: it is ${show(foreign)}, but ${show(unknown)} for an unknown one.`;
    this.t.assert(foreign === unknown, tells);
  }

  async createDraft(recipients: string[] = [], text = this.t.random.text()): Promise<Draft> {
    const call = this.call("create_draft", { text });
    const { draft_id } = await this.fields(call, { draft_id: anyText });
    const draft = { draft_id, from: this.user, text, recipients: [] };
    if (recipients.length > 0) await this.add(draft, recipients);
    return draft;
  }

  /** A draft that can be sent. */
  readyDraft(recipients = 2): Promise<Draft> {
    return this.t.transcript.routine(() => this.createDraft(someAddresses(this.t, recipients)));
  }

  async add(draft: Draft, addresses = someAddresses(this.t, 1)): Promise<void> {
    draft.recipients = [...draft.recipients, ...addresses];
    const call = this.call("add_recipients", { draft_id: draft.draft_id, addresses });
    await this.fields(call, { recipients: draft.recipients });
  }

  /** Calls send_draft, and leaves its question open. */
  async askToSend({ draft_id }: Draft, more?: object): Promise<ToolCall> {
    const call = this.call("send_draft", { draft_id }, more);
    await call.question("Mail cannot be taken back");
    return call;
  }

  async confirm(call: ToolCall, draft: Draft): Promise<void> {
    call.answer(YES);
    await this.fields(call, { sent: draft.recipients.length }, "The user has confirmed");
  }

  async send(draft: Draft): Promise<void> {
    await this.confirm(await this.askToSend(draft), draft);
  }

  /** Calls connect_mailbox, and leaves its question open. */
  async askToConnect(): Promise<{ call: ToolCall; url: URL; ticket: string }> {
    const call = this.call("connect_mailbox");
    const question = await call.question("This user is not connected");
    const wanted = { mode: "url", message: anyText, url: anyText };
    const link = this.t.match(question, wanted, "The question for a password").url;
    this.t.assert(URL.canParse(link), `The link ${show(link)} is no URL.`, question);
    const url = new URL(link);
    const ticket = url.searchParams.get("ticket");
    return { call, url, ticket: this.t.match(ticket, anyText, "The ticket in the link") };
  }

  cancel(call: ToolCall, reason?: string): void {
    this.wire.notify("notifications/cancelled", { requestId: call.id, reason });
  }

  /** Fails unless the token has had progress 1 to `done`, of `total`. A 0 before those is free. */
  async mustHaveProgress(progressToken: string | number, done: number, total: number) {
    await this.t.settle();
    const sent = this.wire.all({ method: "notifications/progress", params: { progressToken } });
    const steps = sent.map(({ params }) => ({ progress: params.progress, total: params.total }));
    this.t.match(
      steps[0]?.progress === 0 ? steps.slice(1) : steps,
      Array.from({ length: done }, (_, at) => ({ progress: at + 1, total })),
      `With ${done} of ${total} done, the progress for the token ${show(progressToken)}`,
    );
  }

  /** `args` has the type of each argument. */
  async mustDescribe(name: string, args: Record<string, string>): Promise<JsonObject> {
    const described = Object.entries(args).map(([key, type]) => [
      key,
      { type, description: anyText },
    ]);
    const properties = described.length > 0 ? Object.fromEntries(described) : oneOf({}, undefined);
    const wanted = { description: anyText, inputSchema: { properties } };
    return this.t.match(await this.mustList("tools", name), wanted, `The definition of ${name}`);
  }
}
