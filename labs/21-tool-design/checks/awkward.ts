import { brief, checkGroup, show, unscoredOn } from "../../../grader/author.ts";
import { LIMITS } from "./fixtures.ts";
import { mustShow } from "./images.ts";
import { followLink } from "./links.ts";
import { withNotes } from "./notes.ts";
import { mustBeThese, onlyUri } from "./results.ts";

/** Windows allows neither these signs, nor a dot or a space at the end of a folder's name. */
const POSIX_NAME = 'later.../why? /"a": <b> *|';

const asCase = (value: string) => ({ what: `the name ${show(`${value}.md`)}`, value });

/** Paths without their endings. */
const UNUSUAL_NAMES = [
  "..draft",
  "..old/v1..2",
  ".hidden/.also",
  "Q&A #1 100%",
  "a%20b, c+d %2e%2e",
  " space/é e\u0301 日本 😀 ",
  "~$& (1) [2] {x};='",
  "constructor/__proto__/node_modules/1/2/3/4/5/6/7/8/9/a.png.md",
].map(asCase);

const HALF_A_CHARACTER = /\p{Surrogate}|\uFFFD/u;

export const awkward = checkGroup({ category: "primitives", awkward: true }, [
  {
    id: "unusual-names",
    title: "Unusual names work in every tool and link",
    points: 2,
    about: "2 locate",
    rule: brief("Unusual names, such as `..draft.md` or `Q&A #1 100%.md`, work everywhere."),
    nudge: "Two dots are special only as a whole part of a path. `#` and `%` are special in a URI.",
    outline:
      "Split the relative path at `sep`. Encode a path once for its URI, and decode it once.",
    run: withNotes(["1", "2", "3", "4", "5"], async (t, notes) => {
      const mustWork = async (name: string) => {
        const [path, word] = [`${name}.md`, t.random.name()];
        t.about = "2 locate";
        await notes.call("write", { path, content: word });
        await notes.mustRead(path, word);
        await mustShow(t, notes, `${name}.png`);
        t.about = "1";
        const { result, paths } = await notes.search({ query: word });
        mustBeThese(t, paths, [path], `The search for "${word}"`);
        t.about = "5";
        t.match(await followLink(t, notes, onlyUri(t, result)), word, `The text of ${path}`);
      };
      await t.eachAwkward(UNUSUAL_NAMES, mustWork);
      t.about = "1";
      const shown = (await notes.pages("", 1)).flatMap(({ paths }) => paths);
      const paths = UNUSUAL_NAMES.map(({ value }) => `${value}.md`);
      mustBeThese(t, shown, paths, "With these names in cursors, the list of all pages");
      const tryName = (name: string) => () => t.eachAwkward([asCase(name)], mustWork);
      // Elsewhere, names that differ only in case are usually one file.
      await unscoredOn(t, ["linux"], tryName("..DRAFT"));
      await unscoredOn(t, ["linux", "darwin"], tryName(POSIX_NAME + "n".repeat(200)));
    }),
  },
  {
    id: "whole-characters",
    title: "No part or snippet cuts a character in two",
    points: 1,
    about: "2 addReadTool",
    rule: brief("Search and read never cut a character, such as an emoji, in two."),
    nudge:
      "In a JavaScript string an emoji has the length 2. A model's API may refuse half of one.",
    outline:
      "For parts, slice `[...text]`, a list of whole characters. In a snippet, remove what " +
      "`/\\p{Surrogate}/gu` matches: those are the halves.",
    run: withNotes(["1", "2"], async (t, notes) => {
      const [word, run] = [t.random.name(), "😀".repeat(LIMITS.part + 100)];
      // With these, every cut at a fixed distance falls inside an emoji at least once.
      for (const pad of ["", "x"]) {
        const text = `${pad}${run}${pad}${word}${"😀".repeat(LIMITS.snippet)}`;
        await notes.folder.write({ "a.md": text, "b.md": text.replace(word, `${word}x`) });
        t.about = "2 addReadTool";
        const parts = (await notes.parts("a.md")).map((part) => part.text);
        const isCut = (text: string) => HALF_A_CHARACTER.test(text);
        t.assert(
          !parts.some(isCut),
          "A part of the note starts or ends in the middle of an emoji.",
        );
        t.match(parts.join(""), text, "The text of the joined parts");
        t.about = "1";
        for (const query of [word, ""]) {
          const snippets = (await notes.search({ query })).notes.map(({ snippet }) => snippet);
          t.assert(!snippets.some(isCut), "A snippet starts or ends in the middle of an emoji.");
        }
      }
    }),
  },
]);
