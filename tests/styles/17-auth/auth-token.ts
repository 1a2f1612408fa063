import { createHash } from "node:crypto";
import { errors, jwtVerify } from "jose";
import { systemClock } from "../04-stdio/clock.ts";
import type { Caller, Protection } from "./caller.ts";
import { splitScopes } from "./challenge.ts";

/** Who the token stands for, or undefined if this server must not believe it. */
export async function verifyToken(
  token: string,
  { keys, issuer, resource, clock = systemClock }: Protection,
): Promise<Caller | undefined> {
  try {
    const { payload } = await jwtVerify(token, keys, {
      currentDate: new Date(clock.now()),
      requiredClaims: ["sub", "exp"],
      audience: [resource],
      issuer,
    });
    return {
      fingerprint: fingerprint(token),
      scopes: splitScopes(payload.scope),
      subject: String(payload.sub),
    };
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}

function fingerprint(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
