// The student's client in a harness, with the grader as its server.

import type { JsonObject } from "../../../labs/01-json-rpc/messages.ts";
import type { Client } from "../../../labs/03-client/client.ts";
import type { Link, Receiver, RequestOptions, Transport } from "../../../labs/03-client/links.ts";

export interface MarkedOptions extends RequestOptions {
  /** Stands for an option that a later lab adds. It has to reach the transport. */
  marker?: string;
}

/** A Transport for the student's code, and the functions with which the grader plays its other end. */
export function clientTransport(receive: (text: string, marker?: string) => unknown) {
  let receiver: Receiver | undefined;
  let isBroken = false;
  const transport: Transport = {
    start(given) {
      receiver = given;
    },
    async send(message, options?: MarkedOptions) {
      if (isBroken) throw new Error("The pipe is broken");
      void receive(JSON.stringify(message), options?.marker);
    },
    close: async () => receiver?.closed(),
  };
  return {
    transport,
    deliver: (text: string): void => receiver?.message(JSON.parse(text)),
    /** Makes every later `send` reject. */
    breakPipe(): void {
      isBroken = true;
    },
    /** Closes the connection from the server's side. */
    disconnect: (reason: string): void => receiver?.closed(new Error(reason)),
  };
}

/** A request's options, in a form that a check can pass. */
export interface OptionsSetup extends Omit<MarkedOptions, "signal"> {
  /** Adds a `signal`, which `abort` fires. */
  signal?: boolean;
}

/** Starts a request and does not wait for it. Without a `setup`, the link gets no options at all. */
export function startRequest(link: Link, method: string, params: JsonObject, setup?: OptionsSetup) {
  const controller = new AbortController();
  const { signal, ...fields } = setup ?? {};
  const options = setup && { ...fields, ...(signal && { signal: controller.signal }) };
  const result = link.request(method, params, options);
  let isWaiting = true;
  const ended = () => {
    isWaiting = false;
  };
  result.then(ended, ended);
  return {
    result: () => result,
    isWaiting: () => isWaiting,
    abort: (reason?: string) => controller.abort(reason && new Error(reason)),
  };
}

/** A Client as an object of functions, since an instance of a class cannot go to the grader. */
export function clientMethods(client: Client) {
  return {
    initialize: () => client.initialize(),
    listTools: () => client.listTools(),
    callTool: (...args: [string, JsonObject?, MarkedOptions?]) => client.callTool(...args),
    readResource: (...args: [string, MarkedOptions?]) => client.readResource(...args),
    getPrompt: (...args: [string, Record<string, string>?, MarkedOptions?]) =>
      client.getPrompt(...args),
    close: () => client.close(),
  };
}
