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
    // TODO B2: List the fixed resources. Templates have a list of their own.
    throw new Error("TODO B2");
  }

  async read(params: JsonObject, context: Context): Promise<ReadResult | InterimResult> {
    // TODO B2: Return what the resource's handler gives. `uri` must be a string, else
    // InvalidParams. A URI that is no fixed resource goes to `this.readFromTemplate`.
    // There is no `isError` here: let a handler's exception fly.
    throw new Error("TODO B2");
  }

  listTemplates(): { resourceTemplates: ResourceTemplate[] } {
    // TODO B3: List the definitions in `this.templates`.
    throw new Error("TODO B3");
  }

  private readFromTemplate(uri: string, context: Context): Awaitable<ReadResult | InterimResult> {
    // TODO B3: Read through the first template that fits (`matchTemplate`).
    // If none does, throw RESOURCE_NOT_FOUND with `{ uri }` as its data.
    throw new Error("TODO B3");
  }
}
