// Given: how the suite's host signs in, with your code from lab 17.

import type { Fetch } from "../13-http/fetching.ts";
import { authorizedFetch } from "../17-auth/auth-fetch.ts";

/** Credentials that a scenario hands out beforehand, and the issuer that they belong to. */
export interface Preregistration {
  issuer?: string;
  client_id?: string;
  client_secret?: string;
}

/** One scenario looks for this very id. It names no real host, so no other is told of it. */
const METADATA_URL = "https://conformance-test.local/client-metadata.json";

export function signingIn(scenario: string, known: Preregistration): Fetch {
  const { issuer, client_id, client_secret } = known;
  return authorizedFetch({
    clientName: "mcplab-capstone",
    redirectUri: "http://127.0.0.1/callback",
    clientMetadataUrl: scenario === "auth/basic-cimd" ? METADATA_URL : undefined,
    preregistered: new Map(issuer && client_id ? [[issuer, { client_id, client_secret }]] : []),
    visit: consent,
  });
}

/** The suite's issuers show no page: they send the browser straight back. */
async function consent(url: string): Promise<string> {
  const reply = await fetch(url, { redirect: "manual" });
  await reply.body?.cancel();
  const location = reply.headers.get("location");
  if (!location) throw new Error(`The issuer answered HTTP ${reply.status}, and did not redirect`);
  return location;
}
