// Joins the student's wrappers to the grader's wires. The harnesses of labs 15 and 16 both use it.

import { type JsonObject, type Message, RpcError } from "../../01-json-rpc/messages.ts";
import type { Context, Extras, Service } from "../../02-server/seams.ts";
import { Server } from "../../02-server/server.ts";
import { Session } from "../../02-server/session.ts";
import type { Link, Receiver } from "../../03-client/links.ts";
import { type Answers, Peer } from "../../03-client/peer.ts";
import { wrapLink } from "../../11-long-calls/wrap-link.ts";
import { withAsking } from "../../12-ask-the-client/asking.ts";
import { bothEras } from "../../14-stateless/eras.ts";
import { withMeta } from "../../14-stateless/modern.ts";
import { Stateless } from "../../14-stateless/stateless.ts";

export type Say = (text: string) => unknown;

/** How the grader tells a stand-in here to end. */
export type Ending =
  | { returns: JsonObject }
  | { throws: string }
  | { refuses: { code: number; message: string; data?: unknown } }
  | "hangs";

export async function enact(ending: Ending): Promise<JsonObject> {
  if (ending === "hangs") return new Promise(() => {});
  if ("returns" in ending) return ending.returns;
  if ("throws" in ending) throw new Error(ending.throws);
  throw new RpcError(ending.refuses.code, ending.refuses.message, ending.refuses.data);
}

export function emptyServer(): Server {
  const capabilities = { tools: {}, prompts: {}, resources: {} };
  return new Server({ info: { name: "lab", version: "1.0.0" }, capabilities });
}

/** One handler as a tool, a prompt and the resource `lab://NAME`. */
export function addEverywhere(server: Server, name: string, handler: (on: Context) => unknown) {
  const standIn = (...inputs: unknown[]) => handler(inputs.at(-1) as Context) as never;
  server.tools.add({ name, inputSchema: { type: "object" } }, standIn);
  server.prompts.add({ name }, standIn);
  server.resources.add({ name, uri: `lab://${name}` }, standIn);
}

/** A connection for clients of both eras. `subject` is who lab 17's guard would say is calling. */
export function serveTo(service: Service, say: Say, subject?: string) {
  const send = (message: Message) => void say(JSON.stringify(message));
  const connection = bothEras({
    legacy: withAsking((toClient) => new Session(service, toClient)),
    modern: (toClient) => new Stateless(service, toClient),
  })(send);
  const hangUp = new AbortController();
  const extras = { signal: hangUp.signal, caller: subject && { subject } } as Extras;
  return {
    async deliver(text: string): Promise<void> {
      const response = await connection.handle(JSON.parse(text), extras);
      if (response) send(response);
    },
    /** Fires the signal of every request so far. */
    hangUp: () => hangUp.abort(),
  };
}

export interface ClientSetup {
  say: Say;
  meta: JsonObject;
  /** The methods that the client has a handler for. */
  offers: string[];
  answer(method: string, params: JsonObject): Ending | Promise<Ending>;
}

export function clientOf(setup: ClientSetup, wrap: (link: Link, answers: Answers) => Link) {
  const answers: Answers = new Map();
  for (const method of setup.offers) {
    answers.set(method, async (params) => enact(await setup.answer(method, params)));
  }
  let receiver: Receiver | undefined;
  const peer = new Peer({
    start(given) {
      receiver = given;
    },
    send: async (message) => void setup.say(JSON.stringify(message)),
    close: async () => {},
  });
  const stamped = wrapLink(peer, (method, params, options) =>
    peer.request(method, withMeta(params, setup.meta), options),
  );
  const link = wrap(stamped, answers);
  return {
    deliver: (text: string) => receiver?.message(JSON.parse(text)),
    /** A `bare` request has no options, and so cannot be aborted. */
    start(method: string, params: JsonObject, bare = false) {
      const caller = new AbortController();
      const result = link.request(method, params, bare ? undefined : { signal: caller.signal });
      result.catch(() => {});
      return { result: () => result, abort: (why: string) => caller.abort(new Error(why)) };
    },
  };
}
