import { findCommands, findResources } from "./catalog.ts";
import { blockPart, contentPart } from "./host-parts.ts";
import type { Message, Part } from "./model.ts";
import type { Servers } from "./servers.ts";
import { type Command, parseTyping, quote } from "./syntax.ts";

/** Resources are the application's to choose: here the user points, and the host fetches. */
export async function mentionParts(servers: Servers, names: string[]): Promise<Part[]> {
  // #region TODO 7: Read every resource whose whole name is in `names`, from its own server.
  // If several servers have the name, attach them all.
  // `findResources` matches by prefix, and `contentPart` makes a part of each item that you read.
  // A name that no server has is only a word with an @ in front: skip it.
  const parts: Part[] = [];
  for (const name of names) {
    const matches = (await findResources(servers, name)).filter((found) => found.name === name);
    for (const { server, uri } of matches) {
      const contents = await servers.client(server).readResource(uri);
      parts.push(...contents.map(contentPart));
    }
  }
  return parts;
  // #endregion
}

/** Prompts are the user's to choose. Their messages take the place of the line that was typed. */
export async function commandMessages(servers: Servers, command: Command): Promise<Message[]> {
  // #region TODO 8: Find the prompt with `findCommands`, get it, and translate its messages.
  // The words fill the prompt's arguments in their declared order; leave out the unfilled ones.
  // Before you ask the server, throw if there is no such command (name it), if a required
  // argument is missing (name it), or if words are left over.
  // Each message keeps its role, and `blockPart` translates its content. An assistant's has `calls: []`.
  const found = (await findCommands(servers)).find(({ name }) => name === command.name);
  if (!found) throw new Error(`There is no command /${command.name}`);

  const declared = found.prompt.arguments ?? [];
  const missing = declared.slice(command.words.length).some(({ required }) => required);
  if (missing || command.words.length > declared.length) {
    const usage = declared.map(({ name, required }) => (required ? name : `[${name}]`));
    throw new Error(`Usage: /${[command.name, ...usage].join(" ")}`);
  }

  const args = namedArguments(declared, command.words);
  const messages = await servers.client(found.server).getPrompt(found.prompt.name, args);
  return messages.map(({ role, content }) => {
    const parts = [blockPart(content)];
    return role === "user" ? { role, parts } : { role, parts, calls: [] };
  });
  // #endregion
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
  // #region TODO 9: Return the names of the resources, or of the commands, that start with `prefix`.
  const found = await (kind === "mention" ? findResources(servers, prefix) : findCommands(servers));
  return found.map(({ name }) => name).filter((name) => name.startsWith(prefix));
  // #endregion
}

/** `command.words` holds the arguments that come before the one being typed. */
async function suggestArgument(
  servers: Servers,
  command: Command,
  prefix: string,
): Promise<string[]> {
  // #region TODO 9: Ask the prompt's server to `complete` the next argument, and trust its matching.
  // The `ref` is `{ type: "ref/prompt", name }`, with the prompt's own name.
  // Send the earlier arguments as `context.arguments`, since the choices may depend on them.
  // No such command, or no further argument: return `[]`.
  const found = (await findCommands(servers)).find(({ name }) => name === command.name);
  const declared = found?.prompt.arguments ?? [];
  const next = declared[command.words.length];
  if (!found || !next) return [];
  return servers.client(found.server).complete({
    ref: { type: "ref/prompt", name: found.prompt.name },
    argument: { name: next.name, value: prefix },
    context: { arguments: namedArguments(declared, command.words) },
  });
  // #endregion
}

/** Pairs words with argument names, as far as both go. */
function namedArguments(declared: { name: string }[], words: string[]): Record<string, string> {
  const filled = declared.slice(0, words.length);
  return Object.fromEntries(filled.map(({ name }, index) => [name, words[index] ?? ""]));
}
