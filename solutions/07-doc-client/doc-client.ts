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

/** The server decides when a list ends, so without a limit we might ask for pages forever. */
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
    // #region TODO 1: Return a DocClient whose SDK `Client` is connected to `transport`.
    // It must work with a server of either era, and use 2026-07-28 if the server has both. The
    // SDK's option `versionNegotiation` controls that. `PROBE` limits the wait for
    // `server/discover`. This client declares no capabilities.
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
    // #region TODO 2: Return the tools of all pages, or `[]` if the server does not offer tools.
    if (!this.offers("tools")) return [];
    return (await this.sdk.listTools()).tools;
    // #endregion
  }

  async callTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    // #region TODO 2: Call the tool and return its whole result.
    // A result with `isError` is returned like any other. A JSON-RPC error reaches the caller as
    // the exception that the SDK threw.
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
    // #region TODO 4: Read the resource, and return all of its items, each passed through `decode`.
    // Only the server knows what the URI means, even if it starts with https.
    const { contents } = await this.sdk.readResource({ uri });
    return contents.map(decode);
    // #endregion
  }

  async listResources(limit = Number.POSITIVE_INFINITY): Promise<Resource[]> {
    // #region TODO 5: Return the first `limit` resources, and ask for no page that you do not need.
    // A server may have millions. `this.sdk.request` sends a single request, so it gets a single
    // page. The server chooses the size of each page and the text of each cursor, and the list ends
    // at the page that has no `nextCursor`. Throw if you would need more than MAX_PAGES pages. If
    // the server does not offer resources, return `[]`.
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
    // #region TODO 6: Return the values that the server suggests for a partly typed argument.
    // If the server does not offer completions, return `[]` and send no request.
    if (!this.offers("completions")) return [];
    return (await this.sdk.complete(params)).completion.values;
    // #endregion
  }

  /** Resolves with false if the server will not say when its tools change. */
  async watchTools(changed: () => void): Promise<boolean> {
    // #region TODO 7: Call `changed` on each `notifications/tools/list_changed`, in both eras.
    // Return true only if the server will really send them. It must have declared
    // `tools.listChanged`; otherwise send nothing. In 2026-07-28 it must also agree to a
    // subscription. The brief names the SDK's methods.
    if (!this.sdk.getServerCapabilities()?.tools?.listChanged) return false;
    this.sdk.setNotificationHandler("notifications/tools/list_changed", () => changed());
    if (this.sdk.getProtocolEra() === "legacy") return true;
    const { honoredFilter } = await this.sdk.listen({ toolsListChanged: true });
    return honoredFilter.toolsListChanged === true;
    // #endregion
  }

  async close(): Promise<void> {
    // #region TODO 8: End the connection, and finish only when it is closed.
    // Over stdio, that is what ends the server's process.
    await this.sdk.close();
    // #endregion
  }
}

/** Gives `work` a client for as long as it runs. */
export async function withClient<T>(
  transport: Transport,
  work: (client: DocClient) => Promise<T>,
): Promise<T> {
  // #region TODO 8: Give `work` a connected client, and close it once `work` has ended in any way.
  // The result or the error of `work` goes to the caller, after the connection has closed.
  const client = await DocClient.connect(transport);
  try {
    return await work(client);
  } finally {
    await client.close();
  }
  // #endregion
}
