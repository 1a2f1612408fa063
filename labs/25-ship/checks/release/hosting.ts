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
  return { key: `${t.random.plainName()} $&="Key `, maxSeats: t.random.int(21, 39) };
}

export function envOf({ key, maxSeats }: Settings): Record<string, string> {
  return { [KEY]: key, [MAX_SEATS]: String(maxSeats) };
}

export const FROM_ANYWHERE =
  "A host chooses the working folder, so start each path from import.meta.url.";
const STILL_ENCODED = "That path is still encoded as in a URL. Pass the URL, or use fileURLToPath.";
export const OTHER_VERSION = "0.0.7-other-project";
const OTHER_SHOW = { id: "other-project", title: "Another project's show", seats: 50 };

/** Runs Node with these arguments, as a script of another npm project would, in that project's folder. */
export async function startNode(
  t: Tester,
  args: string[],
  env: Record<string, string>,
  name?: string,
): Promise<Program> {
  const folder = await scratchFolder(t, {
    "package.json": JSON.stringify({ name: "other-project", version: OTHER_VERSION }),
    "data/shows.json": JSON.stringify([OTHER_SHOW]),
    ".env": `${KEY}=key-of-other-project\n`,
  });
  const cwd = folder.root;
  const fromNpm = {
    INIT_CWD: cwd,
    npm_package_json: folder.absolute("package.json"),
    npm_package_version: OTHER_VERSION,
  };
  return startProgram(
    t,
    { command: process.execPath, args, env: { ...fromNpm, ...env }, cwd },
    { name },
  );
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
      const isEncoded = /%[\dA-F]{2}/.test(path);
      t.assert(!isEncoded, `Your server did not find ${clip(path, 300)}. ${STILL_ENCODED}`);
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
  const ids = inFile.slice(0, 10).map((show) => ({
    id: textOf(show?.id),
    free: typeof show?.seats === "number" ? show.seats : 0,
  }));
  const listed = (await server.mustSucceed("list_shows", {})).structuredContent;
  const isOther = itemsOf(listed?.shows).some((show) => show?.id === OTHER_SHOW.id);
  t.assert(
    !isOther,
    `Your server read the data/shows.json of its working folder. ${FROM_ANYWHERE}`,
  );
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
