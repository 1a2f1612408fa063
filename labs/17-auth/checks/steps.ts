// Single steps of the student's client, for checks that try many cases.

import { fieldsOf, itemsOf, type Json, show, type Tester, textOf } from "../../../grader/author.ts";
import type { Application } from "../auth-sign-in.ts";
import type { IssuerMetadata } from "../oauth.ts";
import type * as Harness from "./harness.ts";
import type { Fields, Issuer } from "./issuer.ts";
import { REDIRECT_URI } from "./protected-server.ts";

export const CLIENT = { clientName: "mcplab", redirectUri: REDIRECT_URI };

export function metadataOf(issuer: string, changes?: Partial<IssuerMetadata>): IssuerMetadata {
  const endpoint = `${new URL(issuer).origin}/oauth`;
  return {
    issuer,
    authorization_endpoint: endpoint,
    token_endpoint: endpoint,
    registration_endpoint: endpoint,
    ...changes,
  };
}

const errorIn = (outcome: Json) =>
  outcome?.error === undefined ? undefined : textOf(outcome.error);

/** Discovery for the server at `url`, whose metadata names this issuer and `resource`. */
export async function discoverWith(
  t: Tester,
  issuer: Issuer,
  server: { url?: string; resource?: string } = {},
) {
  const { url = "https://notes.test/mcp", resource = url } = server;
  const resource_metadata = "https://notes.test/metadata";
  const documents = {
    [resource_metadata]: { resource, authorization_servers: [issuer.url] },
    ...(issuer.stopAt !== "metadata" && { [issuer.metadataUrl]: issuer.metadata }),
  };
  t.transcript.cutAt(0);
  for (const [place, document] of Object.entries(documents))
    t.note(`${place} holds ${show(document, 600)}`);
  const outcome = await t
    .harness<typeof Harness>()
    .discoverIn(documents, url, { resource_metadata });
  return { error: errorIn(outcome), lookups: itemsOf(outcome?.lookups).map(textOf) };
}

/** One trip through the browser. `changes` alters an honest answer, given the state that was sent. */
export async function signInWith(
  t: Tester,
  application: Application,
  changes: (state: string) => Fields = () => ({}),
) {
  let query: Fields = {};
  async function visit(page: Json): Promise<string> {
    t.note(`the user is sent to ${textOf(page)}`);
    query = Object.fromEntries(new URL(textOf(page)).searchParams);
    const { state = "" } = query;
    const fields = {
      code: t.random.name(),
      state,
      iss: application.issuer.issuer,
      ...changes(state),
    };
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    const back = `${REDIRECT_URI}?${new URLSearchParams(given)}`;
    t.note(`and comes back to ${back}`);
    return back;
  }
  const outcome = await t.harness<typeof Harness>().signInOnce(application, { ...CLIENT, visit });
  return { query, error: errorIn(outcome), form: outcome?.form && fieldsOf(outcome.form) };
}
