// Keeps tokens off the screen and out of recordings.

import type { Target } from "./connect/connector.ts";

const MASK = "[hidden]";
/** A shorter value is likely to be an ordinary word as well. */
const MIN_LENGTH = 8;
const SECRET_NAME =
  /(authorization|cookie|token|secret|password|passwd|credentials?|(\b|_|api)key)$/i;
const SECRET_FIELD =
  /("(?:authorization|password|(?:client_?)?secret|api[_-]?key|(?:access|refresh|id|auth)[_-]?token|token)"\s*:\s*")(?:[^"\\]|\\.)+/gi;
const BEARER = /\b(Bearer )[\w.~+/=-]{8,}/g;

export type Mask = (text: string) => string;

/** Hides the secrets that a server is given, wherever they turn up again. */
export function maskFor(target: Target): Mask {
  const values = namedValues(target)
    .filter(([name]) => SECRET_NAME.test(name))
    .flatMap(([, value = ""]) => [value, value.replace(/^\w+ +/, "")])
    .filter((value) => value.length >= MIN_LENGTH);
  // In a message it is escaped once, and in JSON inside a message twice.
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  const forms = new Set(values.flatMap((it) => [it, escaped(it), escaped(escaped(it))]));
  const longestFirst = [...forms].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, form) => masked.replaceAll(form, MASK), text);
}

/** Hides what only looks like a secret. For views of the wire, which people paste into reports. */
export const maskLikelySecrets: Mask = (text) =>
  text.replace(SECRET_FIELD, `$1${MASK}`).replace(BEARER, `$1${MASK}`);

type NamedValue = [name: string, value: string | undefined];

function namedValues(target: Target): NamedValue[] {
  if ("url" in target) return [...Object.entries(target.headers), ...valuesInUrl(target.url)];
  // `--token X`, `--token=X`, `TOKEN=X`, and the `Authorization: X` and URL of a bridge to HTTP.
  const inArguments = target.args.flatMap((word, at): NamedValue[] => {
    const [, name = "", value] = /^(-[\w-]+|[\w-]+(?=[=:]))(?:[=:] *(.*))?$/s.exec(word) ?? [];
    return [[name, value ?? target.args[at + 1]], ...valuesInUrl(word)];
  });
  return [...Object.entries({ ...process.env, ...target.env }), ...inArguments];
}

/** Those of its query both as they are written and decoded. */
function valuesInUrl(text: string): NamedValue[] {
  if (!URL.canParse(text)) return [];
  const { search, searchParams, password } = new URL(text);
  const written = new URLSearchParams(search.replace(/[%+]/g, encodeURIComponent));
  return [...searchParams, ...written, ["password", password]];
}
