import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "../02-server/matching.ts";
import type { Awaitable } from "../02-server/seams.ts";
import type { Action, ElicitResult, FormRequest, UrlRequest } from "./questions.ts";

/** Shows a form that starts out with `defaults`, and gives what the person did with it. */
export type FillForm = (form: FormRequest, defaults: JsonObject) => Awaitable<ElicitResult>;

/** Shows the whole URL, and opens it in a browser only if the person agrees. */
export type OfferUrl = (request: UrlRequest) => Awaitable<Action>;

/** Client: answers an elicitation in form mode. */
export async function answerForm(form: FormRequest, fillForm: FillForm): Promise<ElicitResult> {
  // #region TODO 5: Show the form with the `default` of each field that has one, and answer.
  // Unless the person accepts, send the `action` alone: what they typed stays here.
  // If they accept, `content` has their values over the defaults (0, "" and false are values),
  // and only fields of the form. If that breaks the form's schema, throw instead of sending it:
  // any error will do.
  const { properties } = form.requestedSchema;
  const perField = (find: (name: string) => unknown): JsonObject => {
    const entries = Object.keys(properties).map((name) => [name, find(name)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };

  const defaults = perField((name) => properties[name]?.default);
  const { action, content: typed } = await fillForm(form, defaults);
  if (action !== "accept") return { action };

  // `typed[name]` would find a field named "constructor" in every object.
  const values = new Map(Object.entries(typed ?? {}));
  const content = { ...defaults, ...perField((name) => values.get(name)) };
  if (schemaProblem(form.requestedSchema, content)) {
    throw new RpcError(ErrorCode.InternalError, "The person's answer does not fit the form");
  }
  return { action, content };
  // #endregion
}

/** Client: answers an elicitation in URL mode. */
export async function answerUrl(request: UrlRequest, offerUrl: OfferUrl): Promise<ElicitResult> {
  // #region TODO 6: Offer the URL, and answer with the person's `action` alone. Never fetch it.
  // The server chose it, so first refuse with InvalidParams whatever does not parse as an
  // `https:` or `http:` URL: opening a `file:` or `javascript:` one could run code.
  const scheme = URL.canParse(request.url) && new URL(request.url).protocol;
  if (scheme !== "https:" && scheme !== "http:") {
    throw new RpcError(ErrorCode.InvalidParams, "Only a web address can be opened");
  }
  return { action: await offerUrl(request) };
  // #endregion
}
