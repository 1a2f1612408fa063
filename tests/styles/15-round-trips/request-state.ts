import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ErrorCode, isObject, RpcError } from "../01-json-rpc/messages.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";

export interface StateOptions {
  /** Give every instance of a server the same long random one. Absent: this instance's own. */
  secret?: string;
  /** How long a sealed state stays good. Ten minutes unless you say otherwise. */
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
    const body = encode([this.clock.now() + this.ttlMs, { state }]);
    return `v1.${this.sign(`${digest(request)}.${body}`)}.${body}`;
  }

  open(sealed: string, request: unknown): unknown {
    const body = sealed.slice(sealed.lastIndexOf(".") + 1);
    if (sameText(sealed, `v1.${this.sign(`${digest(request)}.${body}`)}.${body}`)) {
      const [until, { state }] = decode(body) as [number, { state: unknown }];
      if (this.clock.now() <= until) return state;
    }
    throw new RpcError(ErrorCode.InvalidParams, "start over");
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
