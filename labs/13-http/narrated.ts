// Given: a Fetch for the demos, which prints what passes through it.

import type { Fetch } from "./fetching.ts";
import { JSON_TYPE, mediaType } from "./media.ts";

const WORTH_SHOWING = /^(mcp-|www-authenticate|authorization)/;

export const narrated: Fetch = async (url, init = {}) => {
  const reply = await fetch(url, init);
  const type = mediaType(reply.headers.get("content-type"));
  console.log(`→ ${init.method ?? "GET"} ${new URL(url).pathname}`);
  show(new Headers(init.headers), String(init.body ?? ""));
  console.log(`← ${reply.status} ${type ?? ""}`);
  show(reply.headers, type === JSON_TYPE ? await reply.clone().text() : "");
  console.log();
  return reply;
};

function show(headers: Headers, body: string): void {
  for (const [name, value] of headers) {
    // Even a demo keeps tokens out of its log.
    const shown = name === "authorization" ? `${value.slice(0, 12)}…` : value;
    if (WORTH_SHOWING.test(name)) console.log(`    ${name}: ${shown}`);
  }
  if (body) console.log(`    ${body.replace(/(_token":")[^"]*/g, "$1…")}`);
}
