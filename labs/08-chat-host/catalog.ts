// Given: what a user can name after an @ or a /.

import { type Prompt, UriTemplate } from "@modelcontextprotocol/client";
import type { Servers } from "./servers.ts";

export interface Mentionable {
  name: string;
  server: string;
  uri: string;
}

export interface Runnable {
  /** The prompt's name, or `server:name` if several servers have a prompt of that name. */
  name: string;
  server: string;
  prompt: Prompt;
}

/** The resources whose names start with `prefix`: listed ones, and those behind a template. */
export async function findResources(servers: Servers, prefix: string): Promise<Mentionable[]> {
  const [listed, templates] = await Promise.all([servers.resources(), servers.templates()]);
  const templated = await Promise.all(
    templates.map(({ server, item }) =>
      // If one template fails, the other names are still found.
      fillTemplate(servers, server, item.uriTemplate, prefix).catch(() => []),
    ),
  );
  const all = [
    ...listed.map(({ server, item: { name, uri } }) => ({ name, server, uri })),
    ...templated.flat(),
  ].filter(({ name }) => name.startsWith(prefix));
  // A server may reach the same resource both ways.
  return [...new Map(all.map((found) => [JSON.stringify(found), found])).values()];
}

/** A template cannot be listed, but its server can say which values would fit. */
async function fillTemplate(
  servers: Servers,
  server: string,
  uriTemplate: string,
  prefix: string,
): Promise<Mentionable[]> {
  const template = new UriTemplate(uriTemplate);
  const [variable, ...others] = template.variableNames;
  if (variable === undefined || others.length > 0) return [];
  const names = await servers.client(server).complete({
    ref: { type: "ref/resource", uri: uriTemplate },
    argument: { name: variable, value: prefix },
  });
  return names.map((name) => ({ name, server, uri: template.expand({ [variable]: name }) }));
}

export async function findCommands(servers: Servers): Promise<Runnable[]> {
  const prompts = await servers.prompts();
  return prompts.map(({ server, item: prompt }) => {
    const shared = prompts.some(({ item }) => item !== prompt && item.name === prompt.name);
    return { name: shared ? `${server}:${prompt.name}` : prompt.name, server, prompt };
  });
}
