import {
  type CallToolResult,
  Client,
  type CompleteRequestParams,
  type Prompt,
  type PromptMessage,
  type Resource,
  type ResourceTemplateType,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { type Content, decode } from "./doc-contents.ts";

/** The server decides when a list ends, so a careless one could keep us asking for ever. */
export const MAX_PAGES = 100;

/** How long to wait for `server/discover`. Some older stdio servers never answer it. */
const PROBE = { timeoutMs: 10_000 };

/** One connection to one server, of either era. */
export class DocClient {
  private readonly sdk: Client;

  private constructor(sdk: Client) {
    this.sdk = sdk;
  }

  static async connect(transport: Transport): Promise<DocClient> {
    const sdk = new Client(
      { name: "reader", title: "Reader", version: "0.0.7" },
      { versionNegotiation: { probe: PROBE, mode: "auto" } },
    );
    return sdk.connect(transport).then(() => new DocClient(sdk));
  }

  /** Whether the server declared this feature. A client may use no other. */
  offers(feature: "tools" | "prompts" | "resources" | "completions"): boolean {
    return this.sdk.getServerCapabilities()?.[feature] !== undefined;
  }

  async listTools(): Promise<Tool[]> {
    return this.offers("tools") ? (await this.sdk.listTools()).tools : [];
  }

  async callTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    return this.sdk.callTool({ arguments: args, name });
  }

  async listPrompts(): Promise<Prompt[]> {
    return this.offers("prompts") ? (await this.sdk.listPrompts()).prompts : [];
  }

  async getPrompt(name: string, args: Record<string, string> = {}): Promise<PromptMessage[]> {
    return (await this.sdk.getPrompt({ arguments: args, name })).messages;
  }

  async readResource(uri: string): Promise<Content[]> {
    return (await this.sdk.readResource({ uri })).contents.map((item) => decode(item));
  }

  async listResources(limit = Number.POSITIVE_INFINITY): Promise<Resource[]> {
    if (!this.offers("resources")) return [];
    let found: Resource[] = [];
    let params: { cursor?: string } = {};
    for (let left = MAX_PAGES; found.length < limit; left--) {
      if (left === 0) throw new RangeError("this list goes on and on");
      const page = await this.sdk.request({ method: "resources/list", params });
      found = found.concat(page.resources);
      if (typeof page.nextCursor !== "string") break;
      params = { cursor: page.nextCursor };
    }
    return found.slice(0, limit);
  }

  async listTemplates(): Promise<ResourceTemplateType[]> {
    return this.offers("resources")
      ? (await this.sdk.listResourceTemplates()).resourceTemplates
      : [];
  }

  async complete(params: CompleteRequestParams): Promise<string[]> {
    return this.offers("completions") ? (await this.sdk.complete(params)).completion.values : [];
  }

  /** Resolves with false if the server will not say when its tools change. */
  async watchTools(changed: () => void): Promise<boolean> {
    if (!this.sdk.getServerCapabilities()?.tools?.listChanged) return false;
    this.sdk.setNotificationHandler("notifications/tools/list_changed", async () => changed());
    if (this.sdk.getProtocolEra() !== "modern") return true;
    const subscription = await this.sdk.listen({ toolsListChanged: true });
    if (subscription.honoredFilter.toolsListChanged) return true;
    await subscription.close();
    return false;
  }

  async close(): Promise<void> {
    return this.sdk.close();
  }
}

/** Lends `work` a client for as long as it runs. */
export async function withClient<T>(
  transport: Transport,
  work: (client: DocClient) => Promise<T>,
): Promise<T> {
  const client = await DocClient.connect(transport);
  return Promise.resolve(client)
    .then(work)
    .finally(() => client.close());
}
