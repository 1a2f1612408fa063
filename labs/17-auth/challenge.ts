// Given: the WWW-Authenticate header, with which a server says what it wants from a client.

/** The parameters of a Bearer challenge, under their names on the wire. */
export interface Challenge {
  error?: string;
  /** Separated by spaces. */
  scope?: string;
  resource_metadata?: string;
}

export function formatChallenge(challenge: Challenge): string {
  const parameters = Object.entries(challenge)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}="${value.replace(/["\\]/g, "\\$&")}"`);
  return `Bearer ${parameters.join(", ")}`;
}

/** A word by itself, which starts a challenge, or `name=value` with the value quoted or bare. */
const PART = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** Picks out the Bearer challenge. The header may hold others, such as Basic, beside it. */
export function parseChallenge(header: string | null): Challenge {
  const parameters = new Map<string, string>();
  let scheme = "";
  for (const [, name = "", quoted, bare] of (header ?? "").matchAll(PART)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare;
    if (value === undefined) scheme = name.toLowerCase();
    else if (scheme === "bearer") parameters.set(name.toLowerCase(), value);
  }
  return Object.fromEntries(parameters);
}

export function splitScopes(scope: unknown): string[] {
  return typeof scope === "string" ? scope.split(" ").filter(Boolean) : [];
}
