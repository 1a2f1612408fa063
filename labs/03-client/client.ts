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
  /** The cache: the list that was last requested, whether or not it has arrived. */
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
    // TODO 4: Call the tool over `this.link`, with `options`, and return the whole result.
    // That includes a result with `isError`, which is for the model. No request may be sent that
    // `this.require` would refuse.
    throw new Error("TODO 4");
  }

  async readResource(uri: string, options?: RequestOptions): Promise<ReadResult> {
    // TODO 4: Read the resource, by the same rules as `callTool`.
    throw new Error("TODO 4");
  }

  async getPrompt(
    name: string,
    args?: Record<string, string>,
    options?: RequestOptions,
  ): Promise<PromptResult> {
    // TODO 4: Get the prompt, by the same rules as `callTool`.
    throw new Error("TODO 4");
  }

  private require(feature: Feature): void {
    // TODO 4: Throw unless the handshake is done and the server declared this feature.
    throw new Error("TODO 4");
  }

  async listTools(): Promise<Tool[]> {
    // TODO 5: Return the server's tools, and send `tools/list` only if none are cached.
    // `this.require` applies here too. A failure is never cached. A call that starts after
    // `forgetTools` never gets a list that was requested before it: see "The race in the cache" in
    // the brief.
    throw new Error("TODO 5");
  }

  private notice({ method }: Notification): void {
    // TODO 8: Make sure that the cache is not used after the server says that its tools changed.
    // Other notifications leave the cache as it is.
    throw new Error("TODO 8");
  }

  forgetTools(): void {
    this.tools = undefined;
  }

  close(): Promise<void> {
    return this.link.close();
  }
}
