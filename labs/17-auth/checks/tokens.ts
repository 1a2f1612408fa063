// The grader as the issuer that the student's server believes, and as that server's client.

import { generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import type { Json, Tester } from "../../../grader/author.ts";
import { type Answer, type Headers, Visitor } from "../../13-http/checks/visitor.ts";
import type * as Harness from "./harness.ts";

export const AUTHORIZATION = "basic/authorization";

export const newKeys = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");

/** A server's settings, with a scope for everything and two more for one tool. */
export function arrange(t: Tester) {
  const { publicKey, privateKey } = newKeys();
  const name = () => t.random.name();
  const [basic, write, send, tool] = [name(), name(), name(), name()];
  // Far from today on either side, so that only the given clock tells the time.
  const seconds = Date.UTC(t.random.pick([2001, 2090]), 0, t.random.int(1, 300)) / 1000;
  const setup: Harness.Setup = {
    resource: `https://${name()}.test/${name()}/mcp`,
    issuer: `https://${name()}.test`,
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
    const text = `${encode({ alg: key === "unsigned" ? "none" : "ES256" })}.${encode(claims)}`;
    if (key === "unsigned") return `${text}.`;
    const signature = sign("sha256", Buffer.from(text), { key, dsaEncoding: "ieee-p1363" });
    return `${text}.${signature.toString("base64url")}`;
  }

  return { setup, token, seconds, basic, write, send, tool };
}

export async function startGuard(t: Tester, setup: Harness.Setup) {
  /** What the endpoint behind the guard was handed, each time that it ran. */
  const reached: Json[] = [];
  const server = await t.harness<typeof Harness>().serve(setup, (it) => void reached.push(it));
  t.cleanUp(server.close);
  const visitor = new Visitor(t, server.url);
  const { origin, pathname } = new URL(setup.resource);
  const metadataPath = `/.well-known/oauth-protected-resource${pathname}`;

  /** `query` is put after the server's path. */
  async function ask(method: string, headers: Headers, body?: Json, query = "") {
    const before = reached.length;
    const answer = await visitor.send(method, pathname + query, headers, body);
    const challenge = answer.header("www-authenticate");
    if (challenge) t.note(`www-authenticate: ${challenge}`);
    return {
      admitted(what: string): Json {
        answer.expect(200, what);
        t.assert(reached.length > before, `${what} never reached the endpoint.`);
        return reached.at(-1);
      },
      /** Returns the parameters of the challenge. */
      async refused(status: number, what: string): Promise<Json> {
        answer.expect(status, what);
        await t.settle();
        t.assert(reached.length === before, `${what} was refused, yet reached the endpoint.`);
        const parameters = challengeIn(answer);
        t.match(parameters, { resource_metadata: origin + metadataPath }, "The challenge");
        return parameters;
      },
    };
  }

  return { ask, visitor, metadataPath };
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

function challengeIn(answer: Answer): Json {
  const pairs = [...(answer.header("www-authenticate") ?? "").matchAll(/(\w+)="([^"]*)"/g)];
  const parameters = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
  return { ...parameters, scopes: [...new Set(parameters.scope?.split(" "))] };
}
