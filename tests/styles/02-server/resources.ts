import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { matchTemplate } from "./matching.ts";
import {
  type InterimResult,
  RESOURCE_NOT_FOUND,
  type ReadResult,
  type Resource,
  type ResourceTemplate,
} from "./protocol.ts";
import { Registry } from "./registry.ts";
import type { Awaitable, Context } from "./seams.ts";

/** `variables` holds what a template matched, and is `{}` for a fixed resource. */
export type ResourceHandler = (
  uri: string,
  variables: Record<string, string>,
  context: Context,
) => Awaitable<ReadResult | InterimResult>;

/** Data that the application may attach: fixed URIs, and templates for families of them. */
export class Resources extends Registry<Resource, ResourceHandler> {
  readonly templates: Registry<ResourceTemplate, ResourceHandler>;

  constructor(changed: () => void) {
    super((resource) => resource.uri, changed);
    this.templates = new Registry((template) => template.uriTemplate, changed);
  }

  list(): { resources: Resource[] } {
    return { resources: this.all().map((entry) => ({ ...entry.definition })) };
  }

  async read(params: JsonObject, context: Context): Promise<ReadResult | InterimResult> {
    const { uri } = params;
    if (typeof uri !== "string") throw new RpcError(ErrorCode.InvalidParams, "which one?");
    const fixed = this.get(uri);
    return fixed ? fixed.handler(uri, {}, context) : this.readFromTemplate(uri, context);
  }

  listTemplates(): { resourceTemplates: ResourceTemplate[] } {
    return { resourceTemplates: this.templates.all().map((entry) => entry.definition) };
  }

  private readFromTemplate(uri: string, context: Context): Awaitable<ReadResult | InterimResult> {
    for (const entry of this.templates.all()) {
      const variables = matchTemplate(entry.definition.uriTemplate, uri);
      if (variables) return entry.handler(uri, variables, context);
    }
    throw new RpcError(RESOURCE_NOT_FOUND, "nothing there", { hint: "list first", uri });
  }
}
