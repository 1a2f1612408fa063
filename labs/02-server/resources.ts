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
    // TODO B2: List the fixed resources. Templates have a list of their own.
    throw new Error("TODO B2");
  }

  async read(params: JsonObject, context: Context): Promise<ReadResult | InterimResult> {
    // TODO B2: Answer `resources/read` with the result of the resource's handler.
    // A request without a string `uri` is InvalidParams. A fixed resource has priority over the
    // templates (`this.readFromTemplate`, B3). Only tools have `isError`: a read that fails is an
    // error response.
    throw new Error("TODO B2");
  }

  listTemplates(): { resourceTemplates: ResourceTemplate[] } {
    // TODO B3: Answer `resources/templates/list` with the definition of each template.
    throw new Error("TODO B3");
  }

  private readFromTemplate(uri: string, context: Context): Awaitable<ReadResult | InterimResult> {
    // TODO B3: Read the URI through the first template that matches it.
    // `matchTemplate` is given. If none matches, the error is RESOURCE_NOT_FOUND, with `data.uri`.
    throw new Error("TODO B3");
  }
}
