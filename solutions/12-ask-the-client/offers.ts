import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "../02-server/matching.ts";
import type { Answers } from "../03-client/peer.ts";
import { answerForm, answerUrl, type FillForm, type OfferUrl } from "./elicitation.ts";
import {
  ELICIT,
  FORM_REQUEST,
  LIST_ROOTS,
  SAMPLE,
  SAMPLING_REQUEST,
  URL_REQUEST,
} from "./questions.ts";
import type { Roots } from "./roots.ts";
import { answerSampling, type Sampler } from "./sampling.ts";

/** What a host can do for a server. What it leaves out is neither declared nor answered. */
export interface Offers {
  fillForm?: FillForm;
  offerUrl?: OfferUrl;
  sampler?: Sampler;
  roots?: Roots;
}

/** Client: the capabilities to declare. */
export function capabilitiesFor({ fillForm, offerUrl, sampler, roots }: Offers): JsonObject {
  // #region TODO 9: Declare what the host offers, and no more: a server relies on the declaration.
  // The brief's table has the names. Declare each mode of elicitation by its name. This client has
  // no part of `sampling`, and its roots have `listChanged`.
  const modes = { ...(fillForm && { form: {} }), ...(offerUrl && { url: {} }) };
  return {
    ...((fillForm || offerUrl) && { elicitation: modes }),
    ...(sampler && { sampling: {} }),
    ...(roots && { roots: { listChanged: true } }),
  };
  // #endregion
}

/** Client: the handlers to give the Peer. */
export function answersFor({ fillForm, offerUrl, sampler, roots }: Offers): Answers {
  const answers: Answers = new Map();
  if (fillForm || offerUrl) {
    answers.set(ELICIT, (params) => {
      const { mode = "form" } = params;
      if (mode === "form" && fillForm) return answerForm(checked(FORM_REQUEST, params), fillForm);
      if (mode === "url" && offerUrl) return answerUrl(checked(URL_REQUEST, params), offerUrl);
      throw new RpcError(ErrorCode.InvalidParams, `This client has not declared the mode ${mode}`);
    });
  }
  if (sampler) {
    answers.set(SAMPLE, (params) => answerSampling(checked(SAMPLING_REQUEST, params), sampler));
  }
  if (roots) answers.set(LIST_ROOTS, () => roots.list());
  return answers;
}

/** Keeps a malformed question away from the person and the model. */
function checked<Params>(schema: JsonObject, params: JsonObject): Params {
  const problem = schemaProblem(schema, params);
  if (problem) throw new RpcError(ErrorCode.InvalidParams, problem);
  return params as Params;
}
