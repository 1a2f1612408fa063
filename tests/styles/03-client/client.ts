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
    this.require("tools");
    return (await this.link.request(
      "tools/call",
      { arguments: args, name },
      options,
    )) as ToolResult;
  }

  async readResource(uri: string, options?: RequestOptions): Promise<ReadResult> {
    this.require("resources");
    return (await this.link.request("resources/read", { uri }, { ...options })) as ReadResult;
  }

  async getPrompt(
    name: string,
    args?: Record<string, string>,
    options?: RequestOptions,
  ): Promise<PromptResult> {
    this.require("prompts");
    return (await this.link.request(
      "prompts/get",
      { arguments: args ?? {}, name },
      options,
    )) as PromptResult;
  }

  private require(feature: Feature): void {
    if (!this.server?.capabilities[feature]) throw new TypeError("not on offer");
  }

  async listTools(): Promise<Tool[]> {
    this.require("tools");
    this.tools ??= this.link.request("tools/list", {}).then((result) => result.tools as Tool[]);
    const mine = this.tools;
    try {
      return [...(await mine)];
    } catch (error) {
      if (this.tools === mine) this.forgetTools();
      throw error;
    }
  }

  private notice({ method }: Notification): void {
    if (method !== "notifications/tools/list_changed") return;
    const wanted = this.tools !== undefined;
    this.forgetTools();
    if (wanted) this.listTools().catch(() => {});
  }

  forgetTools(): void {
    this.tools = undefined;
  }

  close(): Promise<void> {
    return this.link.close();
  }
}
