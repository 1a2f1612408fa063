import { brief, checkGroup, show, type Tester } from "../../../grader/author.ts";
import { LIMITS, MADE_UP_CURSORS } from "./fixtures.ts";
import { type Notes, withNotes } from "./notes.ts";
import { mustBeThese, mustSayInText } from "./results.ts";

/** Starts of paths that sort in one order by code point, and in another by language or by folder. */
const STARTS = ["a/", "a-", "B", "a ", "ø", "_", "10", "9", "Z/", "ж"];

/** Writes notes that all have a new word, and one that has not. */
async function manyNotes(t: Tester, notes: Notes, count: number) {
  const [word, name] = [t.random.name(), t.random.name()];
  const paths = Array.from({ length: count }, (_, at) => `${STARTS[at % 10]}${name}-${at}.md`);
  const files = Object.fromEntries(paths.map((path) => [path, word]));
  await notes.folder.write({ ...files, [`ü${name}.md`]: t.random.text() });
  return { word, paths };
}

export const paging = checkGroup({ category: "primitives", about: "1", points: 1 }, [
  {
    id: "limits",
    title: "A large folder does not flood the model",
    points: 2,
    rule: brief(
      "A page has `limit` notes: 20 by default, and up to 50. `total` counts all matches.",
    ),
    nudge: "What does the model get if it gives no limit? How does it learn that there is more?",
    outline: "Give `limit` a default in the schema. Count the matches first, and then slice them.",
    run: withNotes(["1"], async (t, notes) => {
      const { word, paths } = await manyNotes(t, notes, LIMITS.largestPage + t.random.int(2, 4));
      for (const limit of [LIMITS.largestPage, 1, undefined]) {
        const page = await notes.search({ query: word, limit });
        const what = limit ? `With the limit ${limit}, the` : "With no limit, the";
        t.match(page.paths.length, limit ?? LIMITS.page, `${what} number of notes`);
        t.match(page.total, paths.length, `${what} total`);
        t.assert(page.nextCursor, "More notes match, but there is no nextCursor.", page.result);
        mustSayInText(t, page.result, [String(page.total)]);
      }
      const more = Array.from({ length: 160 }, (_, at) => [`${at}.md`, ""]);
      await notes.folder.write(Object.fromEntries(more));
      const all = await notes.search({ query: "" });
      t.match(all.total, paths.length + 1 + more.length, "For an empty query, the total");
      t.match(all.paths.length, LIMITS.page, "For an empty query, the number of notes");
    }),
  },
  {
    id: "pages",
    title: "Following nextCursor shows each match once",
    points: 3,
    rule: brief("The pages show each match once. There is a nextCursor only if more follows."),
    nudge: "Try a last page that is exactly full. Do you sort and compare paths in the same way?",
    outline:
      "Keep the matches that come after the cursor, and take `limit` of them. Give a nextCursor " +
      "only if some are left. Put all that you need into the cursor, and keep nothing in variables.",
    run: withNotes(["1"], async (t, notes) => {
      const { word, paths } = await manyNotes(t, notes, 10);
      for (const sizes of [[4, 4, 2], [5, 5], [10], paths.map(() => 1)]) {
        const pages = await notes.pages(word, sizes[0]);
        const what = `With the limit ${sizes[0]}, the list of`;
        const shown = pages.map((page) => page.paths);
        mustBeThese(t, shown.flat(), paths, `${what} all pages' notes`);
        t.match(
          shown.map(({ length }) => length),
          sizes,
          `${what} page sizes`,
        );
        for (const { total } of pages) t.match(total, paths.length, "The total on each page");
      }
      const none = await notes.search({ query: t.random.name() });
      t.match(none.nextCursor, undefined, "The nextCursor of a search with no match");

      const other = await manyNotes(t, notes, 3);
      const { nextCursor: cursor } = await notes.search({ query: word, limit: 4 });
      const second = await notes.search({ query: word, limit: 4, cursor });
      await t.awkward("a cursor that is tried again, after another search", async () => {
        await notes.pages(other.word, 2);
        const again = await notes.search({ query: word, limit: 4, cursor });
        mustBeThese(t, again.paths, second.paths, "The second page");
      });
      await t.awkward("a cursor with another limit", async () => {
        const rest = await notes.search({ query: word, limit: 7, cursor });
        t.match(rest.paths.length, 6, "After 4 of 10 notes, the number on a page of 7");
      });
    }),
  },
  {
    id: "stable-pages",
    title: "Paging survives notes that come and go",
    rule: brief("The pages show each match once, even if other notes are added or removed."),
    nudge: "If a note on the first page is deleted, what happens to the position of the others?",
    outline:
      "Let the cursor name the last path shown, and go on with the paths that sort after it.",
    run: withNotes(["1"], async (t, notes) => {
      for (const isAdding of [false, true]) {
        const { word, paths } = await manyNotes(t, notes, 8);
        const first = await notes.search({ query: word, limit: 3 });
        const change = isAdding ? "adds matching notes" : "removes the notes of the first page";
        t.note(`Another program ${change}.`);
        const added = isAdding ? [`!${word}.md`, `ž${word}.md`] : [];
        await notes.folder.write(Object.fromEntries(added.map((path) => [path, word])));
        const removed = paths.filter((path) => !isAdding && first.paths.includes(path));
        for (const path of removed) await notes.folder.remove(path);

        const rest = (await notes.pages(word, 3, first.nextCursor)).flatMap((page) => page.paths);
        const shown = [...first.paths, ...rest].filter((path) => !added.includes(path));
        mustBeThese(t, shown, paths, `After another program ${change}, the list of all pages`);
      }
    }),
  },
  {
    id: "made-up-cursor",
    title: "A cursor that the model made up is an error",
    category: "error-codes",
    rule: brief("A made-up cursor is a tool error whose text has the word `cursor`."),
    nudge: "If a bad cursor gives the first page or an empty one, what will the model believe?",
    outline: "Decode the cursor, and throw unless it has the form that your own cursors have.",
    run: withNotes(["1"], async (t, notes) => {
      const { word } = await manyNotes(t, notes, 3);
      await notes.pages(word, 2);
      for (const cursor of MADE_UP_CURSORS) {
        const why = `The server never gave the cursor ${show(cursor)}`;
        await notes.mustFail("search", { query: word, cursor }, why, ["cursor"]);
      }
    }),
  },
]);
