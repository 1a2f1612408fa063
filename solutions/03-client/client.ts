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
    // #region TODO 4: Call the tool over `this.link`, with `options`, and return the whole result.
    // That includes a result with `isError`, which is for the model. No request may be sent that
    // `this.require` would refuse.
    this.require("tools");
    const result = await this.link.request("tools/call", { name, arguments: args }, options);
    return result as ToolResult;
    // #endregion
  }

  async readResource(uri: string, options?: RequestOptions): Promise<ReadResult> {
    // #region TODO 4: Read the resource, by the same rules as `callTool`.
    this.require("resources");
    return (await this.link.request("resources/read", { uri }, options)) as ReadResult;
    // #endregion
  }

  async getPrompt(
    name: string,
    args?: Record<string, string>,
    options?: RequestOptions,
  ): Promise<PromptResult> {
    // #region TODO 4: Get the prompt, by the same rules as `callTool`.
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
    // #region TODO 5: Return the server's tools, and send `tools/list` only if none are cached.
    // `this.require` applies here too. A failure is never cached. A call that starts after
    // `forgetTools` never gets a list that was requested before it: see "The race in the cache" in
    // the brief.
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
    // #region TODO 8: Make sure that the cache is not used after the server says that its tools changed.
    // Other notifications leave the cache as it is.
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
