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
    // TODO 1: Return a DocClient whose SDK `Client` is connected to `transport`.
    // It must work with a server of either era, and use 2026-07-28 if the server has both. The
    // SDK's option `versionNegotiation` controls that. `PROBE` limits the wait for
    // `server/discover`. This client declares no capabilities.
    throw new Error("TODO 1");
  }

  /** Whether the server declared this feature. A client may use no other. */
  offers(feature: "tools" | "prompts" | "resources" | "completions"): boolean {
    return this.sdk.getServerCapabilities()?.[feature] !== undefined;
  }

  async listTools(): Promise<Tool[]> {
    // TODO 2: Return the tools of all pages, or `[]` if the server does not offer tools.
    throw new Error("TODO 2");
  }

  async callTool(name: string, args: Record<string, unknown> = {}): Promise<CallToolResult> {
    // TODO 2: Call the tool and return its whole result.
    // A result with `isError` is returned like any other. A JSON-RPC error reaches the caller as
    // the exception that the SDK threw.
    throw new Error("TODO 2");
  }

  async listPrompts(): Promise<Prompt[]> {
    // TODO 3: Return every prompt, or `[]` if the server does not offer prompts.
    throw new Error("TODO 3");
  }

  async getPrompt(name: string, args: Record<string, string> = {}): Promise<PromptMessage[]> {
    // TODO 3: Have the server fill in the prompt, and return all of its messages.
    throw new Error("TODO 3");
  }

  async readResource(uri: string): Promise<Content[]> {
    // TODO 4: Read the resource, and return all of its items, each passed through `decode`.
    // Only the server knows what the URI means, even if it starts with https.
    throw new Error("TODO 4");
  }

  async listResources(limit = Number.POSITIVE_INFINITY): Promise<Resource[]> {
    // TODO 5: Return the first `limit` resources, and ask for no page that you do not need.
    // A server may have millions. `this.sdk.request` sends a single request, so it gets a single
    // page. The server chooses the size of each page and the text of each cursor, and the list ends
    // at the page that has no `nextCursor`. Throw if you would need more than MAX_PAGES pages. If
    // the server does not offer resources, return `[]`.
    throw new Error("TODO 5");
  }

  async listTemplates(): Promise<ResourceTemplateType[]> {
    // TODO 6: Return every resource template, or `[]` if resources are not offered.
    throw new Error("TODO 6");
  }

  async complete(params: CompleteRequestParams): Promise<string[]> {
    // TODO 6: Return the values that the server suggests for a partly typed argument.
    // If the server does not offer completions, return `[]` and send no request.
    throw new Error("TODO 6");
  }

  /** Resolves with false if the server will not say when its tools change. */
  async watchTools(changed: () => void): Promise<boolean> {
    // TODO 7: Call `changed` on each `notifications/tools/list_changed`, in both eras.
    // Return true only if the server will really send them. It must have declared
    // `tools.listChanged`; otherwise send nothing. In 2026-07-28 it must also agree to a
    // subscription. The brief names the SDK's methods.
    throw new Error("TODO 7");
  }

  async close(): Promise<void> {
    // TODO 8: End the connection, and finish only when it is closed.
    // Over stdio, that is what ends the server's process.
    throw new Error("TODO 8");
  }
}

/** Gives `work` a client for as long as it runs. */
export async function withClient<T>(
  transport: Transport,
  work: (client: DocClient) => Promise<T>,
): Promise<T> {
  // TODO 8: Give `work` a connected client, and close it once `work` has ended in any way.
  // The result or the error of `work` goes to the caller, after the connection has closed.
  throw new Error("TODO 8");
}
