import { findCommands, findResources } from "./catalog.ts";
import { blockPart, contentPart } from "./host-parts.ts";
import type { Message, Part } from "./model.ts";
import type { Servers } from "./servers.ts";
import { type Command, parseTyping, quote } from "./syntax.ts";

/** The application chooses resources. Here it attaches the ones that the user names with @. */
export async function mentionParts(servers: Servers, names: string[]): Promise<Part[]> {
  // #region TODO 7: Return the contents of the resources that have exactly one of these `names`.
  // If several resources have a name, attach them all, each read from its own server. A name that
  // no resource has is ordinary text, and not an error. `findResources` searches all servers, and
  // `contentPart` makes a part from one item of a resource.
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

/** The user chooses prompts. A prompt's messages replace the line that was typed. */
export async function commandMessages(servers: Servers, command: Command): Promise<Message[]> {
  // #region TODO 8: Return the messages of this command's prompt, translated for the model.
  // `findCommands` lists the commands. The words are the prompt's arguments in their declared order
  // (`namedArguments`), and an argument without a word is not sent. Each message keeps its role,
  // `blockPart` translates its content, and an assistant's message has no calls.
  // A bad command throws before its server is asked: an unknown command (the error names it), a
  // missing required argument (the error names it), or too many words.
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

/** The possible completions of a partly typed line. */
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
  // #region TODO 9: Return the names of the resources or commands that start with `prefix`.
  // `kind` says which of the two the user is typing.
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
  // #region TODO 9: Return the server's suggestions for the argument being typed, unfiltered.
  // The client's `complete` asks for them. The suggestions may depend on the earlier arguments, so
  // the request has those as its context. If there is no such command, or it has no further
  // argument, return `[]` and send no request.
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

/** Pairs words with argument names, until one of the two lists ends. */
function namedArguments(declared: { name: string }[], words: string[]): Record<string, string> {
  const filled = declared.slice(0, words.length);
  return Object.fromEntries(filled.map(({ name }, index) => [name, words[index] ?? ""]));
}
