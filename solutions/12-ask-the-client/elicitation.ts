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
  // #region TODO 5: Let the person fill in the form, and return the answer for the server.
  // `fillForm` gets the `default` of each field that has one. Unless the person accepts, the server
  // learns only the `action`. If they accept, `content` has only fields of the form, each with the
  // person's value, or else its default. The server chose the fields' names, and they may be any
  // strings. Content that breaks the form's schema is never sent: throw any error instead.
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
  // #region TODO 6: Offer the URL to the person, and answer with only their `action`. Never fetch it.
  // The server chose the URL, and opening some kinds can run code. So the person is shown only a
  // valid `https:` or `http:` URL. Anything else is InvalidParams.
  const scheme = URL.canParse(request.url) && new URL(request.url).protocol;
  if (scheme !== "https:" && scheme !== "http:") {
    throw new RpcError(ErrorCode.InvalidParams, "Only a web address can be opened");
  }
  return { action: await offerUrl(request) };
  // #endregion
}
