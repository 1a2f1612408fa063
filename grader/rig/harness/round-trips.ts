// What surrounds the student's wrappers in labs that build on lab 14.

import type { JsonObject } from "../../../labs/01-json-rpc/messages.ts";
import type { Service } from "../../../labs/02-server/seams.ts";
import { Server } from "../../../labs/02-server/server.ts";
import { Session } from "../../../labs/02-server/session.ts";
import type { Link } from "../../../labs/03-client/links.ts";
import { type Answers, Peer } from "../../../labs/03-client/peer.ts";
import { wrapLink } from "../../../labs/11-long-calls/wrap-link.ts";
import { withAsking } from "../../../labs/12-ask-the-client/asking.ts";
import { bothEras } from "../../../labs/14-stateless/eras.ts";
import { withMeta } from "../../../labs/14-stateless/modern.ts";
import { Stateless } from "../../../labs/14-stateless/stateless.ts";
import { clientTransport, type OptionsSetup, startRequest } from "./client.ts";
import { type Action, carryOut } from "./handlers.ts";
import { type Receive, serverConnection } from "./server.ts";

export function emptyServer(): Server {
  const capabilities = { tools: {}, prompts: {}, resources: {} };
  return new Server({ info: { name: "lab", version: "1.0.0" }, capabilities });
}

/** A connection for clients of both eras. `subject` is who lab 17's guard would say is calling. */
export function dualEraConnection(service: Service, receive: Receive, subject?: string) {
  const accept = bothEras({
    legacy: withAsking((send) => new Session(service, send)),
    modern: (send) => new Stateless(service, send),
  });
  const caller = subject ? { subject, scopes: [], fingerprint: "" } : undefined;
  return serverConnection(accept, receive, { signal: true, caller });
}

export interface ClientSetup {
  receive: Parameters<typeof clientTransport>[0];
  /** Goes into the `_meta` of every request. */
  meta: JsonObject;
  /** The methods that the client has a handler for. */
  offers: string[];
  answer(method: string, params: JsonObject): Action;
}

/** A link of revision 2026-07-28 inside the student's wrapper. */
export function modernClient(setup: ClientSetup, wrap: (link: Link, answers: Answers) => Link) {
  const answers: Answers = new Map();
  for (const method of setup.offers) {
    answers.set(method, (params) => carryOut(setup.answer(method, params)));
  }
  const { transport, deliver } = clientTransport(setup.receive);
  const peer = new Peer(transport);
  const modern = wrapLink(peer, (method, params, options) =>
    peer.request(method, withMeta(params, setup.meta), options),
  );
  const link = wrap(modern, answers);
  return {
    deliver,
    start: (method: string, params: JsonObject, options?: OptionsSetup) =>
      startRequest(link, method, params, options),
  };
}
