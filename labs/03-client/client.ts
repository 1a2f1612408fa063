import type { JsonObject, Notification } from "../01-json-rpc/messages.ts";
import type { Feature, PromptResult, ReadResult, Tool, ToolResult } from "../02-server/protocol.ts";
import { handshake } from "./handshake.ts";
import type { ClientIdentity, Greeting, Link, RequestOptions, ServerDetails } from "./links.ts";

/** What a host uses to talk to one server. */
export class Client {
  readonly link: Link;
  /** Known once `initialize` has finished. */
  server?: ServerDetails;
  private readonly identity: ClientIdentity;
  private readonly greet: Greeting;
  /** The cache. It holds the promise, so that a list still on its way can be dropped too. */
  private tools?: Promise<Tool[]>;

  constructor(link: Link, identity: ClientIdentity, greet: Greeting = handshake) {
    this.link = link;
    this.identity = identity;
    this.greet = greet;
    link.watch((notification) => this.notice(notification));
  }

  async initialize(): Promise<ServerDetails> {
    this.server = await this.greet(this.link, this.identity);
    return this.server;
  }

  async callTool(name: string, args?: JsonObject, options?: RequestOptions): Promise<ToolResult> {
    // TODO 4: Send `tools/call` with `options`, and return the whole result.
    // Call `this.require` first. A result with `isError` is still a result: do not throw it.
    throw new Error("TODO 4");
  }

  async readResource(uri: string, options?: RequestOptions): Promise<ReadResult> {
    // TODO 4: The same for `resources/read`.
    throw new Error("TODO 4");
  }

  async getPrompt(
    name: string,
    args?: Record<string, string>,
    options?: RequestOptions,
  ): Promise<PromptResult> {
    // TODO 4: The same for `prompts/get`.
    throw new Error("TODO 4");
  }

  private require(feature: Feature): void {
    // TODO 4: Throw unless the handshake is done and the server declared this feature.
    throw new Error("TODO 4");
  }

  async listTools(): Promise<Tool[]> {
    // TODO 5: Return the server's tools, asking with `tools/list` only if none are cached.
    // Call `this.require` first. Never cache a failure, nor a list that was already on its way
    // when `forgetTools` ran: the server may have written it before the change.
    throw new Error("TODO 5");
  }

  private notice({ method }: Notification): void {
    // TODO 8: When the server says that its tools changed, and only then, forget them.
    throw new Error("TODO 8");
  }

  forgetTools(): void {
    this.tools = undefined;
  }

  close(): Promise<void> {
    return this.link.close();
  }
}
