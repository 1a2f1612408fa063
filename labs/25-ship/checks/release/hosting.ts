// Starts the built server as a host does, and tries it.

import { createHmac } from "node:crypto";
import {
  anyNumber,
  anyText,
  clip,
  type Era,
  including,
  itemsOf,
  listOf,
  type OpenedServer,
  openServer,
  type Program,
  parseJson,
  scratchFolder,
  startProgram,
  type Tester,
  textOf,
} from "../../../../grader/author.ts";
import { studentsFiles } from "./project.ts";

export const KEY = "TICKET_KEY";
export const MAX_SEATS = "TICKET_MAX_SEATS";
export const DEFAULT_MAX_SEATS = 4;

export interface Settings {
  key: string;
  maxSeats: number;
}

export function someSettings(t: Tester): Settings {
  return { key: `${t.random.plainName()} $&=Key`, maxSeats: t.random.int(5, 9) };
}

export function envOf({ key, maxSeats }: Settings): Record<string, string> {
  return { [KEY]: key, [MAX_SEATS]: String(maxSeats) };
}

/** Runs Node with these arguments, in an empty working folder. */
export async function startNode(
  t: Tester,
  args: string[],
  env: Record<string, string>,
  name?: string,
): Promise<Program> {
  const { root } = await scratchFolder(t);
  return startProgram(t, { command: process.execPath, args, env, cwd: root }, { name });
}

/** `missing` is the advice for a server that ends because it does not find a file. */
export async function open(
  t: Tester,
  program: Program,
  era: Era,
  missing: string,
): Promise<OpenedServer> {
  try {
    return await openServer(t, program.wire, era);
  } catch (error) {
    const said = clip(program.stderr.join("\n"), 4000);
    const path = /(?:ENOENT.*|Cannot find module) '(.+?)'/.exec(said)?.[1];
    if (program.exit && path) {
      const name = clip(path.split(/[\\/]/).slice(-2).join("/"), 100);
      t.fail(`Your server ended, because it did not find ${name}. ${missing}`);
    }
    if (program.exit?.status !== 0) throw error;
    return t.fail(
      "Your program ended without an error, and served nothing. It was started through a link, " +
        "as npm's commands are, or from a path with a space. Does it test how it was started?",
    );
  }
}

/** It has the package's shows, and books by these settings. */
export async function mustBook(t: Tester, server: OpenedServer, settings: Settings): Promise<void> {
  const { key, maxSeats } = settings;
  const inFile = itemsOf(parseJson(studentsFiles(t).get("data/shows.json") ?? ""));
  const ids = inFile.slice(0, 10).map((show) => ({ id: textOf(show?.id) }));
  const listed = (await server.mustSucceed("list_shows", {})).structuredContent;
  const what = "The result of list_shows, for data/shows.json,";
  t.match(listed, { shows: including(...ids) }, what);
  const { shows } = t.match(listed, { shows: listOf({ id: anyText, free: anyNumber }) }, what);
  const show = shows.find(({ free }) => free > maxSeats)?.id;
  t.assert(show, `No show has more than ${maxSeats} seats. Was data/shows.json changed?`);

  const limit = `The limit should be ${maxSeats} seats here`;
  const tooMany = `${limit}, but the server booked ${maxSeats + 1}.`;
  await server.mustRefuse("book_seats", { show, seats: maxSeats + 1 }, tooMany);
  const booked = await server.callTool("book_seats", { show, seats: maxSeats });
  t.assert(!booked.isError, `${limit}, but the server refused that many.`, booked);
  const signature = createHmac("sha256", key).update("1").digest("hex").slice(0, 16);
  t.assert(
    booked.structuredContent?.ticket === `1-${signature}`,
    `This ticket is not signed with the user's key. Does the key reach the server in ${KEY}?`,
    booked,
  );
}
