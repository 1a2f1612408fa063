// Whether a handle can be guessed, or tells anything about its owner.

import { show, type Tester } from "../../../grader/author.ts";
import type { Client } from "./client.ts";
import type * as Harness from "./harness.ts";
import { startMailer } from "./mailer.ts";

/**
 * Makes handles in two mailers that differ only in what `node:crypto` gives them. A counter, the
 * time, `Math.random` and a hash of those then repeat, or vary in only a few places.
 */
export async function mustBeRandom(
  t: Tester,
  what: string,
  make: (client: Client) => Promise<string>,
): Promise<void> {
  const { restore } = await t.harness<typeof Harness>().freezeWeakSources();
  t.cleanUp(restore);
  t.note("Math.random and the clocks stand still");
  const users = [t.random.name(), t.random.name(), t.random.name()];
  const runs: string[][] = [];
  for (const _run of [1, 2]) {
    const mailer = await startMailer(t);
    const handles: string[] = [];
    for (const user of users) handles.push(await make(await mailer.connect("modern", user)));
    runs.push(handles);
  }
  await restore();

  const [first = [], second = []] = runs;
  const advice = "It should have at least 16 random characters from node:crypto.";
  const repeated = first.find((handle) => second.includes(handle));
  t.assert(!repeated, `After a restart, the ${what} ${show(repeated)} comes again. ${advice}`);
  const places = first.flatMap((handle, at) =>
    [...handle].flatMap((character, place) => (second[at]?.[place] === character ? [] : [place])),
  );
  // Of 16 hex digits, each is the same in all three pairs once in 4,096 times.
  const varying = new Set(places).size;
  t.assert(varying >= 13, `Only ${varying} characters of a ${what} vary. ${advice}`);
  for (const [at, user] of users.entries()) mustNotName(t, first[at] ?? "", user, `The ${what}`);
}

/** Fails if the user's name can be read from the text, also after the usual decodings. */
export function mustNotName(t: Tester, text: string, user: string, what: string): void {
  const decoded = text
    .split(/[^\w+/-]+/)
    .flatMap((part) => [0, 1, 2, 3].map((skipped) => part.slice(skipped)))
    .flatMap((part) => [Buffer.from(part, "base64"), Buffer.from(part, "hex")].map(String));
  const isNamed = [text, ...decoded].some((it) => it.toLowerCase().includes(user.toLowerCase()));
  t.assert(!isNamed, `${what} ${show(text)} gives away the user's name, ${show(user)}.`);
}
