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
  const fields = Object.entries(form.requestedSchema.properties);
  const defaults = Object.fromEntries(
    fields.filter(([, field]) => "default" in field).map(([name, field]) => [name, field.default]),
  );
  const { action, content: typed } = await fillForm(form, defaults);
  if (action !== "accept") return { action };
  const content: JsonObject = {};
  for (const [name] of fields) {
    const value = typed?.[name] ?? defaults[name];
    if (value !== undefined) content[name] = value;
  }
  const flaw = schemaProblem(form.requestedSchema, content);
  if (flaw) throw new RpcError(ErrorCode.InternalError, "The form was filled in wrongly");
  return { content, action };
}

/** Client: answers an elicitation in URL mode. */
export async function answerUrl(request: UrlRequest, offerUrl: OfferUrl): Promise<ElicitResult> {
  if (!URL.canParse(request.url) || !/^https?:$/.test(new URL(request.url).protocol)) {
    throw new RpcError(ErrorCode.InvalidParams, "Web pages only");
  }
  return { action: await offerUrl(request) };
}
