// Given: how @mentions and /commands are typed. MCP leaves that to each host.

export interface Command {
  name: string;
  words: string[];
}

/** What the user is in the middle of typing. `before` is the line up to that word. */
export type Typing = { before: string; prefix: string } & (
  | { kind: "mention" }
  | { kind: "command" }
  | { kind: "argument"; command: Command }
);

/** `/format "my plan.md"` gives the name `format` and the one word `my plan.md`. */
export function parseCommand(line: string): Command | undefined {
  if (!line.startsWith("/")) return undefined;
  const [name = "", ...words] = splitWords(line.slice(1)).map(({ word }) => word);
  return { name, words };
}

/** The names in `Compare @plan.md with @"old plan.md".`, each once. An e-mail address has none. */
export function parseMentions(line: string): string[] {
  const found = line.matchAll(/(?<![^\s(])@(?:"((?:[^"]|"")+)"|(\S*[^\s.,;:!?)]))/g);
  return [...new Set([...found].map(([, quoted, bare = ""]) => unquote(quoted) ?? bare))];
}

export function parseTyping(line: string): Typing | undefined {
  if (!line.startsWith("/")) {
    const mention = /(?<![^\s(])@(?:"((?:[^"]|"")*)|([^\s"]*))$/.exec(line);
    if (!mention) return undefined;
    const prefix = unquote(mention[1]) ?? mention[2] ?? "";
    return { kind: "mention", before: line.slice(0, mention.index + 1), prefix };
  }
  const typed = splitWords(line.slice(1));
  const current = typed.at(-1)?.end === line.length - 1 ? typed.pop() : undefined;
  const before = current ? line.slice(0, current.start + 1) : line;
  const prefix = current?.word ?? "";
  const [name, ...words] = typed.map(({ word }) => word);
  if (name === undefined) return { kind: "command", before, prefix };
  return { kind: "argument", before, prefix, command: { name, words } };
}

/** A name as it must be typed. Inside quotes, a quote is doubled. */
export function quote(name: string): string {
  return /^[^\s"]*[^\s".,;:!?)]$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

function unquote(inner: string | undefined): string | undefined {
  return inner?.replaceAll('""', '"');
}

function splitWords(line: string): { word: string; start: number; end: number }[] {
  return [...line.matchAll(/"((?:[^"]|"")*)"?|\S+/g)].map(({ 0: whole, 1: quoted, index }) => ({
    word: unquote(quoted) ?? whole,
    start: index,
    end: index + whole.length,
  }));
}
