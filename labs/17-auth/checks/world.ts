// The grader as everything that the student's client can reach: a server, its issuers, a browser.

import type { Json, Tester } from "../../../grader/author.ts";
import { Failure } from "../../../grader/engine/converse/failure.ts";
import { RemoteError } from "../../../grader/engine/run/channel.ts";
import type { Outgoing } from "../../13-http/checks/relayed-fetch.ts";
import { describe } from "../../13-http/checks/visitor.ts";
import type * as Harness from "./harness.ts";
import { type Fields, Issuer, type Stop } from "./issuer.ts";

export const REDIRECT_URI = "http://127.0.0.1:8123/callback";

/** No check needs a fifth of this. */
const MAX_REQUESTS = 120;

const POST = { method: "POST", body: "{}" };

type Options = Pick<Harness.ClientSetup, "preregistered" | "clientMetadataUrl">;

export class World {
  readonly origin: string;
  readonly url: string;
  /** Where the server's metadata lies. */
  place: string;
  /** Changes to that metadata. */
  metadata: Json = {};
  /** The parameters of the server's 401. */
  challenge: Fields;
  /** The server's issuer is the last of these. */
  readonly issuers: Issuer[];
  /** Lets a check refuse a good token, with a status and a challenge. */
  demand: (scopes: string[]) => [number, Fields?] | undefined = () => undefined;
  readonly requests: Outgoing[] = [];
  private readonly t: Tester;
  private readonly options: Options;
  private readonly secret: string;
  private fetch?: ReturnType<World["connect"]>;

  constructor(t: Tester, stopAt: Stop = "never", options: Options = {}) {
    this.t = t;
    this.options = options;
    this.secret = t.random.text();
    this.origin = `https://${t.random.name()}.test`;
    this.url = `${this.origin}/team/mcp`;
    this.place = `${this.origin}/${t.random.name()}.json`;
    this.challenge = { resource_metadata: this.place, scope: t.random.name() };
    this.issuers = [Object.assign(new Issuer(t), { stopAt })];
  }

  get issuer(): Issuer {
    return this.issuers.at(-1) as Issuer;
  }

  /** The URLs asked for so far, other than the server's own. */
  get lookups(): string[] {
    return this.requests.map(({ url }) => url).filter((url) => url !== this.url);
  }

  /** Makes one request through the student's Fetch. With no `init`, it is a GET. */
  async call(init?: RequestInit, url = this.url) {
    this.fetch ??= this.connect();
    const fetch = await this.fetch;
    return this.t.until(fetch(url, init), "your fetch to finish");
  }

  async expectServed(what: string, init: RequestInit = POST): Promise<void> {
    const { status, body } = await this.call(init);
    this.t.assert(
      status === 200,
      `${what} should end in the server's 200, but ended in ${status}.`,
    );
    this.t.assert(body === this.secret, `${what} did not return the server's body.`);
  }

  /** A request that cannot be served. Returns the text of the error, or the refusal's status. */
  async attempt(): Promise<string> {
    try {
      return `HTTP ${(await this.call(POST)).status}`;
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      this.t.note(`your fetch threw ${error.name}: ${error.message}`);
      return error.message;
    }
  }

  private connect() {
    const setup = { ...this.options, clientName: "mcplab", redirectUri: REDIRECT_URI };
    const visit = async (page: string) => this.visit(page);
    return this.t.harness<typeof Harness>().client({ ...setup, visit }, (request, reply) => {
      if (this.requests.push(request) > MAX_REQUESTS) {
        return this.t.abort(new Failure("Your client keeps trying, and never gives up."));
      }
      const [status, body, headers = {}] = this.answer(request);
      const { authorization } = request.headers;
      const asked = describe(request.method, request.url, authorization ? { authorization } : {});
      const form = request.url === this.url || !request.body ? "" : `  ${request.body}`;
      this.t.note(`${asked}${form} → ${status} ${headers["www-authenticate"] ?? ""}`);
      reply.head(status, headers);
      reply.write(typeof body === "string" ? body : JSON.stringify(body));
      reply.end();
    });
  }

  private visit(page: string): string {
    const url = new URL(page);
    this.t.note(
      `the user is sent to ${url.origin}${url.pathname}?${[...url.searchParams].map((pair) => pair.join("=")).join("&")}`,
    );
    const issuer = this.issuers.find((it) => page.startsWith(it.metadata.authorization_endpoint));
    if (!issuer) throw new Error("There is no such page");
    const back = issuer.consent(url, REDIRECT_URI);
    this.t.note(`and comes back to ${back}`);
    return back;
  }

  private answer({ url, headers, body }: Outgoing): [number, unknown, Record<string, string>?] {
    if (url === this.place) {
      return [
        200,
        { resource: this.url, authorization_servers: [this.issuer.url], ...this.metadata },
      ];
    }
    if (url !== this.url) {
      for (const issuer of this.issuers) {
        const answer = issuer.answer(url, body);
        if (answer) return answer;
      }
      return [404, "Not found"];
    }
    const scopes = this.issuer.tokens.get(headers.authorization?.replace(/^Bearer /i, "") ?? "");
    const isBearer = /^Bearer /i.test(headers.authorization ?? "");
    const refusal = scopes && isBearer ? this.demand(scopes) : ([401, this.challenge] as const);
    if (!refusal) return [200, this.secret];
    const [status, challenge] = refusal;
    const parameters = Object.entries(challenge ?? {}).map(([name, value]) => `${name}="${value}"`);
    return [status, "", challenge && { "www-authenticate": `Bearer ${parameters.join(", ")}` }];
  }
}
