// What a host makes of an MCPB manifest.

import { sep } from "node:path";
import { fieldsOf, type JsonObject, show, type Tester } from "../../../../grader/author.ts";

export interface HostLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const VARIABLE = /\$\{([^{}]*)\}/g;
const USER_FOLDERS = ["HOME", "DESKTOP", "DOCUMENTS", "DOWNLOADS"];

/** The different ways in which the three systems start the server, before variables are filled in. */
export async function launchesOf(t: Tester, manifest: JsonObject): Promise<HostLaunch[]> {
  const { parse, mcpConfig } = await t.graderWork(import("./formats.ts"));
  const refuse = (problems: string) => t.fail(`server.mcp_config is not valid. ${problems}`);
  const { platform_overrides, ...usual } = parse(mcpConfig, manifest.server?.mcp_config, refuse);
  const launches = ["linux", "darwin", "win32"].map((system) => {
    const { command, args = [], env = {} } = { ...usual, ...platform_overrides?.[system] };
    return { command: command ?? usual.command, args, env };
  });
  return [...new Map(launches.map((launch) => [JSON.stringify(launch), launch])).values()];
}

/** The key in `user_config` of the option that fills this variable. */
export function optionFor(t: Tester, manifest: JsonObject, { env }: HostLaunch, name: string) {
  const key = /^\$\{user_config\.([^{}]+)\}$/.exec(env[name] ?? "")?.[1];
  if (!key) {
    const wanted = `should be "\${user_config.KEY}", so that the user's answer reaches the server`;
    return t.fail(`mcp_config.env.${name} ${wanted}, but is ${show(env[name])}.`);
  }
  const isDeclared = Object.hasOwn(fieldsOf(manifest.user_config), key);
  t.assert(isDeclared, `${name} comes from ${show(key)}, which user_config does not declare.`);
  return key;
}

/** `answers` are by key in `user_config`. The other options have their defaults. */
export function filledIn(
  t: Tester,
  manifest: JsonObject,
  { command, args, env }: HostLaunch,
  folder: string,
  answers: Record<string, string | number>,
): HostLaunch {
  const values = new Map([
    ["__dirname", folder],
    ["/", sep],
    ["pathSeparator", sep],
    ...USER_FOLDERS.map((name): [string, string] => [name, `${folder}-${name}`]),
  ]);
  for (const [key, option] of Object.entries(fieldsOf(manifest.user_config))) {
    const value = Object.hasOwn(answers, key) ? answers[key] : option?.default;
    if (value === undefined) continue;
    values.set(`user_config.${key}`, typeof value === "string" ? value : JSON.stringify(value));
  }
  const fill = (text: string) =>
    text.replace(VARIABLE, (whole, name: string) => {
      const unfilled = `A host has no value for ${show(whole)}, and passes on that very text.`;
      return values.get(name) ?? t.fail(`${unfilled} Is it declared, and has it a default?`);
    });
  const variables = Object.entries(env).map(([name, value]) => [name, fill(value)]);
  return { command, args: args.map(fill), env: Object.fromEntries(variables) };
}
