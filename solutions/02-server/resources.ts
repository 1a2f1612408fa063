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

/** Data that the application may attach: fixed URIs, and templates for groups of them. */
export class Resources extends Registry<Resource, ResourceHandler> {
  readonly templates: Registry<ResourceTemplate, ResourceHandler>;

  constructor(changed: () => void) {
    super((resource) => resource.uri, changed);
    this.templates = new Registry((template) => template.uriTemplate, changed);
  }

  list(): { resources: Resource[] } {
    // #region TODO B2: List the fixed resources. Templates have a list of their own.
    return { resources: this.all().map(({ definition }) => definition) };
    // #endregion
  }

  async read(params: JsonObject, context: Context): Promise<ReadResult | InterimResult> {
    // #region TODO B2: Answer `resources/read` with the result of the resource's handler.
    // A request without a string `uri` is InvalidParams. A fixed resource has priority over the
    // templates (`this.readFromTemplate`, B3). Only tools have `isError`: a read that fails is an
    // error response.
    const { uri } = params;
    if (typeof uri !== "string") throw new RpcError(ErrorCode.InvalidParams, "A read needs a uri");
    const resource = this.get(uri);
    return resource ? resource.handler(uri, {}, context) : this.readFromTemplate(uri, context);
    // #endregion
  }

  listTemplates(): { resourceTemplates: ResourceTemplate[] } {
    // #region TODO B3: Answer `resources/templates/list` with the definition of each template.
    return { resourceTemplates: this.templates.all().map(({ definition }) => definition) };
    // #endregion
  }

  private readFromTemplate(uri: string, context: Context): Awaitable<ReadResult | InterimResult> {
    // #region TODO B3: Read the URI through the first template that matches it.
    // `matchTemplate` is given. If none matches, the error is RESOURCE_NOT_FOUND, with `data.uri`.
    for (const { definition, handler } of this.templates.all()) {
      const variables = matchTemplate(definition.uriTemplate, uri);
      if (variables) return handler(uri, variables, context);
    }
    throw new RpcError(RESOURCE_NOT_FOUND, `Resource not found: ${uri}`, { uri });
    // #endregion
  }
}
