import { createHash } from "node:crypto";
import { errors, jwtVerify } from "jose";
import { systemClock } from "../04-stdio/clock.ts";
import type { Caller, Protection } from "./caller.ts";
import { splitScopes } from "./challenge.ts";

/** Who the token stands for, or undefined if this server must not accept it. */
export async function verifyToken(
  token: string,
  { keys, issuer, resource, clock = systemClock }: Protection,
): Promise<Caller | undefined> {
  // TODO 2: Return the token's Caller if the token is valid for this server.
  // A valid token is signed with one of `keys`, comes from `issuer`, has this `resource` as its
  // audience, has a subject and an expiry time, and is valid now by `clock`. If `keys` cannot be
  // fetched, the token is not at fault, so that error is thrown.
  // jose's `jwtVerify` reports a bad token with an `errors.JOSEError`. `splitScopes` reads the
  // claim `scope`, and `fingerprint` is below.
  throw new Error("TODO 2");
}

function fingerprint(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
