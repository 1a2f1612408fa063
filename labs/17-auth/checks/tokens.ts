// The grader as the issuer that the student's server believes, and as that server's client.

import type { KeyObject } from "node:crypto";
import {
  CHALLENGE,
  challengeIn,
  type HeaderChanges,
  httpClient,
  type Json,
  metadataPathOf,
  newKeys,
  signToken,
  type Tester,
} from "../../../grader/author.ts";
import type { JsonObject, Request } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";

export function request(t: Tester, method: string, params?: JsonObject): Request {
  return { jsonrpc: "2.0", id: t.random.name(), method, params };
}

/** A server's settings, with a scope for everything and two more for one tool. */
export function arrange(t: Tester) {
  const { publicKey, privateKey } = newKeys();
  const name = () => t.random.name();
  const [basic, write, send, tool] = [name(), name(), name(), name()];
  // Far from today on either side, so that only the given clock tells the time.
  const seconds = Date.UTC(t.random.pick([2001, 2090]), 0, t.random.int(1, 300)) / 1000;
  const setup: Harness.Setup = {
    resource: `https://${t.random.plainName()}.test/${name()}/mcp`,
    issuer: `https://${t.random.plainName()}.test`,
    key: publicKey.export({ format: "jwk" }),
    now: seconds * 1000,
    scopes: [basic],
    toolScopes: { [tool]: [write, send] },
  };

  /** A good token, but for the `changes`. */
  function token(changes: object = {}, key: KeyObject | "unsigned" = privateKey): string {
    const { issuer: iss, resource: aud } = setup;
    const claims = {
      iss,
      aud,
      sub: name(),
      exp: seconds + 600,
      scope: basic,
      jti: name(),
      ...changes,
    };
    return signToken(claims, key);
  }

  return { setup, token, seconds, basic, write, send, tool };
}

export async function startGuard(t: Tester, setup: Harness.Setup) {
  /** What the endpoint behind the guard was handed, each time that it ran. */
  const reached: Json[] = [];
  const server = await t.harness<typeof Harness>().serve(setup, (it) => void reached.push(it));
  t.cleanUp(server.close);
  const client = httpClient(t, server.url);
  const { origin, pathname } = new URL(setup.resource);
  const metadataPath = metadataPathOf(setup.resource);

  /** A POST has a call of some tool, unless `message` is given. `query` follows the path. */
  async function ask(
    method: string,
    headers: HeaderChanges,
    message?: object | string,
    query = "",
  ) {
    const call = request(t, "tools/call", { name: t.random.name() });
    const body = method === "POST" ? (message ?? call) : undefined;
    const before = reached.length;
    const reply = await client.send(method, { path: pathname + query, headers, body });
    return {
      reply,
      admitted(what: string): Json {
        reply.expect(200, what);
        const runs = reached.length - before;
        t.assert(runs > 0, `${what} never reached the endpoint.`);
        t.assert(runs === 1, `${what} reached the endpoint ${runs} times.`);
        return reached.at(-1);
      },
      /** Returns the parameters of the challenge. */
      async refused(status: number, what: string) {
        reply.expect(status, what);
        await t.settle();
        t.assert(reached.length === before, `${what} was refused, yet reached the endpoint.`);
        const parameters = challengeIn(reply);
        t.match(parameters, { resource_metadata: origin + metadataPath }, CHALLENGE);
        return parameters;
      },
    };
  }

  return { ask, client, metadataPath, pathname, reached, server };
}
