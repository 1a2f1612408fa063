import { findCommands, findResources } from "./catalog.ts";
import { blockPart, contentPart } from "./host-parts.ts";
import type { Message, Part } from "./model.ts";
import type { Servers } from "./servers.ts";
import { type Command, parseTyping, quote } from "./syntax.ts";

/** Resources are the application's to choose: here the user points, and the host fetches. */
export async function mentionParts(servers: Servers, names: string[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const wanted of names) {
    for (const { name, server, uri } of await findResources(servers, wanted)) {
      if (name !== wanted) continue;
      for (const item of await servers.client(server).readResource(uri))
        parts.push(contentPart(item));
    }
  }
  return parts;
}

/** Prompts are the user's to choose. Their messages take the place of the line that was typed. */
export async function commandMessages(servers: Servers, command: Command): Promise<Message[]> {
  const found = (await findCommands(servers)).find(({ name }) => name === command.name);
  if (!found) throw new Error(`never heard of "${command.name}"`);
  const declared = found.prompt.arguments ?? [];
  if (command.words.length > declared.length) throw new Error("too many words");
  const missing = declared.slice(command.words.length).filter((a) => a.required);
  if (missing.length) throw new Error(`please give ${missing.map((a) => a.name).join(" and ")}`);
  const messages = await servers
    .client(found.server)
    .getPrompt(found.prompt.name, namedArguments(declared, command.words));
  return messages.map(({ role, content }) => {
    const parts = [blockPart(content)];
    return role === "user" ? { parts, role } : { parts, role, calls: [] };
  });
}

/** The lines that a half-typed one could become. */
export async function completeLine(servers: Servers, line: string): Promise<string[]> {
  const typing = parseTyping(line);
  if (!typing) return [];
  const names =
    typing.kind === "argument"
      ? await suggestArgument(servers, typing.command, typing.prefix)
      : await suggestName(servers, typing.kind, typing.prefix);
  return [...new Set(names)].map((name) => typing.before + quote(name));
}

async function suggestName(
  servers: Servers,
  kind: "mention" | "command",
  prefix: string,
): Promise<string[]> {
  const all =
    kind === "mention" ? await findResources(servers, prefix) : await findCommands(servers);
  return all
    .map(({ name }) => name)
    .filter((name) => name.startsWith(prefix))
    .sort();
}

/** `command.words` holds the arguments that come before the one being typed. */
async function suggestArgument(
  servers: Servers,
  command: Command,
  prefix: string,
): Promise<string[]> {
  const found = (await findCommands(servers)).find(({ name }) => name === command.name);
  const declared = found?.prompt.arguments ?? [];
  const next = declared[command.words.length];
  if (!found || !next) return [];
  return servers.client(found.server).complete({
    argument: { value: prefix, name: next.name },
    ref: { name: found.prompt.name, type: "ref/prompt" },
    ...(command.words.length > 0 && {
      context: { arguments: namedArguments(declared, command.words) },
    }),
  });
}

/** Pairs words with argument names, as far as both go. */
function namedArguments(declared: { name: string }[], words: string[]): Record<string, string> {
  const filled = declared.slice(0, words.length);
  return Object.fromEntries(filled.map(({ name }, index) => [name, words[index] ?? ""]));
}
