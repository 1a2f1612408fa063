// The grader as all that the student's client can reach: a protected server, its issuers, a browser.

import {
  answerFetch,
  type HttpRequest,
  JSON_TYPE,
  type Json,
  RemoteError,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { type Fields, Issuer, type Stop } from "./issuer.ts";

export const REDIRECT_URI = "http://127.0.0.1:8123/callback";

/** No check needs a fifth of this. */
const MAX_REQUESTS = 120;

const POST = { method: "POST", body: "{}" };

type Options = Pick<Harness.ClientSetup, "preregistered" | "clientMetadataUrl">;

export class ProtectedServer {
  readonly origin: string;
  readonly url: string;
  /** Where the server's metadata lies. */
  metadataUrl: string;
  /** Changes to that metadata. */
  metadata: object = {};
  /** The parameters of the server's 401. */
  challenge: Fields;
  issuer: Issuer;
  /** Lets a check refuse a good token, with a status and a challenge. */
  demand: (scopes: string[]) => [number, Fields?] | undefined = () => undefined;
  readonly requests: HttpRequest[] = [];
  private readonly t: Tester;
  private readonly options: Options;
  private readonly formerIssuers: Issuer[] = [];
  private readonly secret: string;
  private hold?: (request: HttpRequest) => void;
  private client?: ReturnType<ProtectedServer["connect"]>;

  constructor(t: Tester, stopAt: Stop = "never", options: Options = {}) {
    this.t = t;
    this.options = options;
    this.secret = t.random.text();
    this.origin = `https://${t.random.plainName()}.test`;
    this.url = `${this.origin}/team/mcp`;
    this.metadataUrl = `${this.origin}/${t.random.name()}.json`;
    this.challenge = { resource_metadata: this.metadataUrl, scope: t.random.name() };
    this.issuer = Object.assign(new Issuer(t), { stopAt });
  }

  /** The old issuer still answers, but the server no longer takes its tokens. */
  moveTo(issuer: Issuer): void {
    this.formerIssuers.push(this.issuer);
    this.issuer = issuer;
  }

  /** The URLs asked for so far, other than the server's own. */
  get lookups(): string[] {
    return this.requests.map(({ url }) => url).filter((url) => url !== this.url);
  }

  /** Makes one request through the student's Fetch. With no `init`, it is a GET. */
  async call(init?: Harness.Init, url = this.url) {
    this.client ??= this.connect();
    const { fetch } = await this.client;
    return this.t.until(fetch(url, init), "your fetch to finish");
  }

  /** Fires the signal that every `init` has. */
  async giveUp(): Promise<void> {
    await (await this.client)?.giveUp();
  }

  /** Leaves the next request to the server unanswered. Gives it, and the function that answers it. */
  holdNext(): Promise<{ request: HttpRequest; release(): void }> {
    const held = new Promise<HttpRequest>((resolve) => {
      this.hold = resolve;
    });
    const holding = held.then((request) => ({ request, release: () => this.serve(request) }));
    return this.t.until(holding, "your fetch to send the request");
  }

  async expectServed(what: string, init: Harness.Init = POST): Promise<void> {
    const reply = await this.call(init);
    const status = show(reply?.status);
    this.t.assert(
      status === "200",
      `${what} should end in the server's 200, but ended in ${status}.`,
    );
    this.t.assert(reply?.body === this.secret, `${what} did not return the server's body.`);
    this.t.assert(
      !reply?.changedHeaders,
      "Your fetch put the token into the caller's own headers, with which it may go to another server.",
    );
  }

  /** A request that cannot be served. Returns the text of the error, or the refusal's status. */
  async attempt(): Promise<string> {
    try {
      return `HTTP ${show((await this.call(POST))?.status)}`;
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      this.t.note(`your fetch threw ${error.name}: ${error.message}`);
      return error.message;
    }
  }

  private get issuers(): Issuer[] {
    return [...this.formerIssuers, this.issuer];
  }

  private connect() {
    const { t } = this;
    const setup = { ...this.options, clientName: "mcplab", redirectUri: REDIRECT_URI };
    const visit = async (page: Json) => this.visit(textOf(page));
    const handler = answerFetch(t, (request) => {
      if (this.requests.push(request) > MAX_REQUESTS)
        t.fail("Your client keeps trying, and never gives up.");
      if (request.url !== this.url) return this.lookUp(request);
      if (this.hold) this.hold(request);
      else this.serve(request);
      this.hold = undefined;
    });
    return t.harness<typeof Harness>().client({ ...setup, visit }, handler);
  }

  private visit(page: string): string {
    if (!URL.canParse(page)) throw new Error("There is no such page");
    const url = new URL(page);
    const query = [...url.searchParams].map((pair) => pair.join("=")).join("&");
    this.t.note(`the user is sent to ${url.origin}${url.pathname}?${query}`);
    const issuer = this.issuers.find((it) =>
      page.startsWith(`${it.metadata.authorization_endpoint}`),
    );
    if (!issuer) throw new Error("There is no such page");
    const back = issuer.consent(url, REDIRECT_URI);
    this.t.note(`and comes back to ${back}`);
    return back;
  }

  private lookUp(request: HttpRequest): void {
    const own = { resource: this.url, authorization_servers: [this.issuer.url], ...this.metadata };
    const answer = this.issuers.map((it) => it.answer(request.url, request.body)).find(Boolean);
    if (request.url === this.metadataUrl) request.json(own);
    else if (answer)
      request.respond(answer[0], JSON.stringify(answer[1]), { "content-type": JSON_TYPE });
    else request.respond(404, "Not found");
  }

  private serve(request: HttpRequest): void {
    const [, token = ""] = /^Bearer (.*)$/i.exec(request.headers.authorization ?? "") ?? [];
    const scopes = this.issuer.tokens.get(token);
    const refusal = scopes ? this.demand(scopes) : ([401, this.challenge] as const);
    const [status, challenge] = refusal ?? [200];
    const parameters = Object.entries(challenge ?? {}).map(([name, value]) => `${name}="${value}"`);
    const headers =
      parameters.length === 0
        ? undefined
        : { "www-authenticate": `Bearer ${parameters.join(", ")}` };
    request.respond(status, status === 200 ? this.secret : "", headers);
  }
}
