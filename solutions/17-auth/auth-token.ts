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
  // #region TODO 2: Verify the token with jose's `jwtVerify(token, keys, options)`.
  // jose always checks the signature, but the rest only as far as your options ask: `issuer`,
  // `audience` (this resource), and `requiredClaims` (a token without `exp` would live for
  // ever, and one without `sub` stands for nobody). Set `currentDate` from the clock.
  // A bad token makes it throw an `errors.JOSEError`. Let any other error fly: it is not the
  // token's fault if `keys` cannot be fetched. The claim `scope` goes to `splitScopes`.
  try {
    const { payload } = await jwtVerify(token, keys, {
      issuer,
      // Without this, any other server that gets a token from the same issuer could replay it here.
      audience: resource,
      requiredClaims: ["exp", "sub"],
      currentDate: new Date(clock.now()),
    });
    return {
      subject: String(payload.sub),
      scopes: splitScopes(payload.scope),
      fingerprint: fingerprint(token),
    };
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
  // #endregion
}

function fingerprint(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
