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
    // #region TODO 4: Send `tools/call` with `options`, and return the whole result.
    // Call `this.require` first. A result with `isError` is still a result: do not throw it.
    this.require("tools");
    const result = await this.link.request("tools/call", { name, arguments: args }, options);
    return result as ToolResult;
    // #endregion
  }

  async readResource(uri: string, options?: RequestOptions): Promise<ReadResult> {
    // #region TODO 4: The same for `resources/read`.
    this.require("resources");
    return (await this.link.request("resources/read", { uri }, options)) as ReadResult;
    // #endregion
  }

  async getPrompt(
    name: string,
    args?: Record<string, string>,
    options?: RequestOptions,
  ): Promise<PromptResult> {
    // #region TODO 4: The same for `prompts/get`.
    this.require("prompts");
    const result = await this.link.request("prompts/get", { name, arguments: args }, options);
    return result as PromptResult;
    // #endregion
  }

  private require(feature: Feature): void {
    // #region TODO 4: Throw unless the handshake is done and the server declared this feature.
    if (!this.server) throw new Error("Call initialize first");
    if (!this.server.capabilities[feature]) throw new Error(`The server offers no ${feature}`);
    // #endregion
  }

  async listTools(): Promise<Tool[]> {
    // #region TODO 5: Return the server's tools, asking with `tools/list` only if none are cached.
    // Call `this.require` first. Never cache a failure, nor a list that was already on its way
    // when `forgetTools` ran: the server may have written it before the change.
    this.require("tools");
    this.tools ??= this.link.request("tools/list").then((result) => result.tools as Tool[]);
    try {
      return await this.tools;
    } catch (error) {
      this.forgetTools();
      throw error;
    }
    // #endregion
  }

  private notice({ method }: Notification): void {
    // #region TODO 8: When the server says that its tools changed, and only then, forget them.
    if (method === "notifications/tools/list_changed") this.forgetTools();
    // #endregion
  }

  forgetTools(): void {
    this.tools = undefined;
  }

  close(): Promise<void> {
    return this.link.close();
  }
}
