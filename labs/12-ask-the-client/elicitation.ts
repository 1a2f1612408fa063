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
  // TODO 5: Let the person fill in the form, and return the answer for the server.
  // `fillForm` gets the `default` of each field that has one. Unless the person accepts, the server
  // learns only the `action`. If they accept, `content` has only fields of the form, each with the
  // person's value, or else its default. The server chose the fields' names, and they may be any
  // strings. Content that breaks the form's schema is never sent: throw any error instead.
  throw new Error("TODO 5");
}

/** Client: answers an elicitation in URL mode. */
export async function answerUrl(request: UrlRequest, offerUrl: OfferUrl): Promise<ElicitResult> {
  // TODO 6: Offer the URL to the person, and answer with only their `action`. Never fetch it.
  // The server chose the URL, and opening some kinds can run code. So the person is shown only a
  // valid `https:` or `http:` URL. Anything else is InvalidParams.
  throw new Error("TODO 6");
}
