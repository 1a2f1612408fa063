// The grader as an authorization server, and as a client that reads a server's challenge.

import { generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import type { HttpReply } from "../engine/converse/http-reply.ts";

/** The specification's page, in both revisions. */
export const AUTHORIZATION = "basic/authorization";

export const CHALLENGE = "The challenge in the WWW-Authenticate header";

export const newKeys = () => keysOn("P-256");
export const keysOn = (namedCurve: "P-256" | "P-384") => generateKeyPairSync("ec", { namedCurve });

const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");

/** A JWT with these claims, signed with a private key from `newKeys` or `keysOn`, or an Ed25519 key. */
export function signToken(claims: object, key: KeyObject | "unsigned", header?: object): string {
  const textFor = (alg: string) => `${encode({ alg, ...header })}.${encode(claims)}`;
  if (key === "unsigned") return `${textFor("none")}.`;
  const bits = key.asymmetricKeyDetails?.namedCurve === "secp384r1" ? 384 : 256;
  const isEdwards = key.asymmetricKeyType === "ed25519";
  const [alg, hash] = isEdwards ? ["EdDSA", null] : [`ES${bits}`, `sha${bits}`];
  const text = textFor(alg);
  const signature = sign(hash, Buffer.from(text), { key, dsaEncoding: "ieee-p1363" });
  return `${text}.${signature.toString("base64url")}`;
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** The parameters of the reply's challenge, and its `scope` as the list `scopes`. */
export function challengeIn(reply: HttpReply): object {
  const pairs = [...(reply.header("www-authenticate") ?? "").matchAll(/(\w+)="([^"]*)"/g)];
  const parameters = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
  return { ...parameters, scopes: [...new Set(parameters.scope?.split(" "))] };
}

/** Where the protected-resource metadata of this MCP endpoint lies. */
export function metadataPathOf(resource: string): string {
  return `/.well-known/oauth-protected-resource${new URL(resource).pathname.replace(/\/$/, "")}`;
}
