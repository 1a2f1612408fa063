// The Content Security Policy of a view, from the `_meta.ui.csp` of its resource.

import { itemsOf, type Json, show, textOf } from "../engine/wire/json.ts";

/** Anything else could add a keyword or a directive to the header, or allow every host. */
const ORIGIN = /^(https?|wss?):\/\/(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?\/?$/i;
const FIELDS = ["connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"] as const;

/** Without `allow-same-origin`, a view has no origin: no cookies, and no way into the page. */
export const SANDBOX = "allow-scripts allow-forms";

export interface Policy {
  header: string;
  /** For the learner: what it allows, and what was left out. */
  sentences: string[];
}

export function policyOf(csp: Json): Policy {
  const sentences: string[] = [];
  const [connect, resources, frames, bases] = FIELDS.map((field) => {
    const declared = csp?.[field];
    if (declared !== undefined && !Array.isArray(declared)) {
      sentences.push(`${field} is left out, since it is no list.`);
    }
    const origins = itemsOf(declared).map(textOf).filter(isOrigin);
    for (const entry of itemsOf(declared).filter((it) => !isOrigin(textOf(it)))) {
      sentences.push(`${show(entry)} in ${field} is left out, since it is no origin.`);
    }
    if (origins.length > 0) sentences.push(`${field} allows ${origins.join(", ")}.`);
    return origins.join(" ");
  });
  // There is no 'self', which would be this course's server.
  const directives = {
    sandbox: SANDBOX,
    "default-src": "'none'",
    "script-src": `'unsafe-inline' ${resources}`,
    "style-src": `'unsafe-inline' ${resources}`,
    "img-src": `data: ${resources}`,
    "media-src": `data: ${resources}`,
    "font-src": resources,
    "connect-src": connect,
    "frame-src": frames,
    "base-uri": bases,
    "form-action": "'none'",
    "frame-ancestors": "'self'",
  };
  const header = Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources?.trim() || "'none'"}`)
    .join("; ");
  return { header, sentences };
}

function isOrigin(text: string): boolean {
  return ORIGIN.test(text);
}
