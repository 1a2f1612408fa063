import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ErrorCode, isObject, RpcError } from "../01-json-rpc/messages.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";

export interface StateOptions {
  /** A long random text, the same for all instances. By default, each instance makes its own. */
  secret?: string;
  /** How long a sealed state stays valid. Ten minutes unless you say otherwise. */
  ttlMs?: number;
  clock?: Clock;
}

/** Lets the client carry a handler's state. It can read what it carries, but not change it. */
export class StateSealer {
  private readonly secret: string | Buffer;
  private readonly ttlMs: number;
  private readonly clock: Clock;

  constructor({ secret, ttlMs = 600_000, clock = systemClock }: StateOptions = {}) {
    if (secret === "") throw new Error("Anyone can sign with an empty secret");
    if (!(Number.isFinite(ttlMs) && ttlMs > 0)) throw new RangeError(`ttlMs cannot be ${ttlMs}`);
    this.secret = secret ?? randomBytes(32);
    this.ttlMs = ttlMs;
    this.clock = clock;
  }

  /** `request` is any JSON that says who is asking for what. */
  seal(state: unknown, request: unknown): string {
    // #region TODO 4: Return one string, in a format of your choice, from which `open` gets `state`.
    // The client must not be able to change the state, to use it for another request, or to use it
    // after `this.ttlMs` on `this.clock`. Another instance may get the retry, and shares only the
    // secret. `this.sign`, `digest` and `encode` are given.
    const payload = encode({ state, expires: this.clock.now() + this.ttlMs });
    // The digest need not be in the string. The retry is the same request, so `open` can work it
    // out.
    return `${payload}.${this.sign(`${payload}.${digest(request)}`)}`;
    // #endregion
  }

  open(sealed: string, request: unknown): unknown {
    // #region TODO 4: Return the state in a string from `seal`, or throw InvalidParams.
    // Refuse a string that was not sealed with this secret, was changed in any way, is for another
    // request, or has expired. The time that a refusal takes must not help a forger. `sameText` and
    // `decode` are given.
    const [payload = ""] = sealed.split(".");
    // The signature comes first, so that nothing is parsed which this server did not write.
    if (!sameText(sealed, `${payload}.${this.sign(`${payload}.${digest(request)}`)}`)) {
      throw new RpcError(ErrorCode.InvalidParams, "This requestState is not for this request");
    }
    const { state, expires } = decode(payload) as { state: unknown; expires: number };
    if (this.clock.now() >= expires) {
      throw new RpcError(ErrorCode.InvalidParams, "This requestState has expired");
    }
    return state;
    // #endregion
  }

  /** An HMAC: only those who know the secret can work it out. It contains no dot. */
  private sign(text: string): string {
    return createHmac("sha256", this.secret).update(text).digest("base64url");
  }
}

/** JSON as text with no dot in it. */
function encode(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString("base64url");
}

function decode(text: string): unknown {
  return JSON.parse(Buffer.from(text, "base64url").toString());
}

/** A hash of a JSON value. It ignores the order of keys, which a client is free to change. */
function digest(value: unknown): string {
  const sorted = JSON.stringify(value, (_key, part: unknown) =>
    isObject(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
  return createHash("sha256").update(sorted).digest("base64url");
}

/** Like `===`, but its running time does not tell a forger how much of a guess was right. */
function sameText(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
