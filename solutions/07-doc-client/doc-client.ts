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
    // #region TODO 1: Make an SDK `Client` with a name and a version, connect it, and wrap it.
    // Left alone, the SDK speaks only the 2025-11-25 handshake. With the option
    // `versionNegotiation: { mode: "auto", probe: PROBE }` it tries 2026-07-28 first.
    const sdk = new Client(
      { name: "doc-client", version: "1.0.0" },
      { versionNegotiation: { mode: "auto", probe: PROBE } },
    );
    await sdk.connect(transport);
    return new DocClient(sdk);
    // #endregion
  }

  /** Whether the server declared this feature. A client may use no other. */
  offers(feature: "tools" | "prompts" | "resources" | "completions"): boolean {
    return this.sdk.getServerCapabilities()?.[feature] !== undefined;
  }

  async listTools(): Promise<Tool[]> {
    // #region TODO 2: Return every tool, or `[]` if the server does not offer tools.
    // Called without a cursor, the SDK's `listTools` follows the pages for you.
    if (!this.offers("tools")) return [];
    return (await this.sdk.listTools()).tools;
    // #endregion
  }

  async callTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    // #region TODO 2: Call the tool and return its whole result.
    // A result with `isError` is still a result: return it. A JSON-RPC error is thrown: let it fly.
    return this.sdk.callTool({ name, arguments: args });
    // #endregion
  }

  async listPrompts(): Promise<Prompt[]> {
    // #region TODO 3: Return every prompt, or `[]` if the server does not offer prompts.
    if (!this.offers("prompts")) return [];
    return (await this.sdk.listPrompts()).prompts;
    // #endregion
  }

  async getPrompt(name: string, args: Record<string, string> = {}): Promise<PromptMessage[]> {
    // #region TODO 3: Have the server fill in the prompt, and return all of its messages.
    return (await this.sdk.getPrompt({ name, arguments: args })).messages;
    // #endregion
  }

  async readResource(uri: string): Promise<Content[]> {
    // #region TODO 4: Read the resource and `decode` every item: a folder may have several.
    // The URI is a name that only this server understands, even if it starts with https.
    const { contents } = await this.sdk.readResource({ uri });
    return contents.map(decode);
    // #endregion
  }

  async listResources(limit = Number.POSITIVE_INFINITY): Promise<Resource[]> {
    // #region TODO 5: Return the first `limit` resources, and ask for no page that you do not need.
    // A server may have millions, so turn the pages yourself, with
    // `this.sdk.request({ method: "resources/list", params: { cursor } })`.
    // Only a missing `nextCursor` ends the list: not an empty page, and not the cursor "".
    // A list may have MAX_PAGES pages: throw rather than ask for one more.
    // If resources are not offered, return `[]`.
    if (!this.offers("resources") || limit === 0) return [];
    const resources: Resource[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await this.sdk.request({ method: "resources/list", params: { cursor } });
      for (const resource of page.resources) resources.push(resource);
      cursor = page.nextCursor;
      if (cursor === undefined || resources.length >= limit) return resources.slice(0, limit);
    }
    throw new Error(`The list of resources has not ended after ${MAX_PAGES} pages`);
    // #endregion
  }

  async listTemplates(): Promise<ResourceTemplateType[]> {
    // #region TODO 6: Return every resource template, or `[]` if resources are not offered.
    if (!this.offers("resources")) return [];
    return (await this.sdk.listResourceTemplates()).resourceTemplates;
    // #endregion
  }

  async complete(params: CompleteRequestParams): Promise<string[]> {
    // #region TODO 6: Return the values that the server suggests for a half-typed argument.
    // If it does not offer completions, return `[]` without asking. Here the SDK would ask anyway.
    if (!this.offers("completions")) return [];
    return (await this.sdk.complete(params)).completion.values;
    // #endregion
  }

  /** Resolves with false if the server will not say when its tools change. */
  async watchTools(changed: () => void): Promise<boolean> {
    // #region TODO 7: Call `changed` on each `notifications/tools/list_changed`.
    // Return false at once unless the server's capabilities have `tools.listChanged`.
    // `setNotificationHandler` is enough in the handshake era. When `getProtocolEra()` is "modern",
    // the server stays silent until you `listen({ toolsListChanged: true })`. It may decline:
    // the `honoredFilter` that you get back says what it agreed to.
    if (!this.sdk.getServerCapabilities()?.tools?.listChanged) return false;
    this.sdk.setNotificationHandler("notifications/tools/list_changed", () => changed());
    if (this.sdk.getProtocolEra() === "legacy") return true;
    const { honoredFilter } = await this.sdk.listen({ toolsListChanged: true });
    return honoredFilter.toolsListChanged === true;
    // #endregion
  }

  async close(): Promise<void> {
    // #region TODO 8: Close the SDK client. Over stdio, that is what ends the server's process.
    await this.sdk.close();
    // #endregion
  }
}

/** Lends `work` a client for as long as it runs. */
export async function withClient<T>(
  transport: Transport,
  work: (client: DocClient) => Promise<T>,
): Promise<T> {
  // #region TODO 8: Connect, run `work`, and close once it has finished, also if it throws.
  // Its result or its error goes to the caller.
  const client = await DocClient.connect(transport);
  try {
    return await work(client);
  } finally {
    await client.close();
  }
  // #endregion
}
