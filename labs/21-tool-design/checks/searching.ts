import { brief, checkGroup, containing, legacy, show } from "../../../grader/author.ts";
import { LIMITS, longText } from "./fixtures.ts";
import { withNotes, withNotesInEachEra } from "./notes.ts";
import { lengthOf, mustBeThese, mustFitSchema, mustSayInText, textIn } from "./results.ts";

export const searching = checkGroup({ category: "primitives", about: "1", points: 2 }, [
  {
    id: "finds",
    title: "Search finds the notes that contain the query, and only notes",
    points: 3,
    rule: brief("Search finds every note, at any depth, whose text contains the query."),
    nudge: "Which files are notes? What should the model get when nothing matches?",
    outline:
      "Read each of `await notePaths(root)` in the handler, and keep those that include the " +
      "query. Return `structured({ notes, total })`, also for an empty list.",
    run: withNotesInEachEra(["1"], async (t, notes) => {
      const [word, name, folder] = [t.random.name(), t.random.name(), t.random.name()];
      const matching = {
        [`${name}.md`]: `${word} comes first, and ${word} comes again.\n${word}`,
        [`${folder}/${name}.md`]: `# ${t.random.text()}\n\nIt ends with ${word}`,
        [`${folder}/old.md/deep/er/${name}.MD`]: `inside${word}word\0`,
        "_hidden/README.md": `---\ndraft: true\ntags: ${word}\n---\nText`,
        "code.md": `\`\`\`\n<!-- ${word} -->\n\`\`\`\n`,
      };
      const others = { [`${word}.md`]: t.random.text(), "empty.md": "" };
      const noNotes = ["a.txt", "b.md.bak", "cmd", ".env", "c.png"].map((path) => [path, word]);
      await notes.folder.write({ ...matching, ...others, ...Object.fromEntries(noNotes) });
      await notes.mustFind(word, Object.keys(matching));
      await notes.mustFind(t.random.name(), []);
      await notes.mustFind("", Object.keys({ ...matching, ...others }));

      t.note("Another program changes one note, removes two and adds one.");
      const sameSize = matching[`${name}.md`]?.replace(/\w/g, "-") ?? "";
      await notes.folder.write({ [`${name}.md`]: sameSize, "new.md": word });
      await notes.folder.remove(folder);
      await notes.mustFind(word, ["new.md", "_hidden/README.md", "code.md"]);
    }),
  },
  {
    id: "plain-query",
    title: "The query is plain text, in any letter case",
    rule: brief("The query is matched as plain text, in any letter case."),
    nudge: "A model may search for `C++` or `(draft)`. And does `É` find `é`?",
    outline: "Compare `text.toLowerCase()` with `query.toLowerCase()`, and change neither further.",
    run: withNotes(["1"], async (t, notes) => {
      const [a, b] = [t.random.name(), t.random.name()];
      await notes.folder.write({
        "capitals.md": `É${a.toUpperCase()}`,
        "small.md": `é${a}`,
        "no-accent.md": `e${a}`,
        "spaces.md": `${a}\t${b}\r\nend "${b}"  **${a}**`,
        "signs.md": `${b}.* (c++) [x \\d $& %41 ^a|b? {2}`,
        "phrase.md": `${a} ${b}\nend`,
        "apart.md": `${b}, ${a}x`,
        "greek.md": "ΔΩ: o\u0308|日,😀",
        "greek-small.md": "δω: o\u0308|日,😀",
      });
      for (const query of [`é${a}`, `É${a.toUpperCase()}`, "é"]) {
        await notes.mustFind(query, ["capitals.md", "small.md"]);
      }
      for (const query of [`${b}.`, ".*", "(c++) [x", "\\d", "$& %41", "^a|b? {2}"]) {
        await notes.mustFind(query, ["signs.md"]);
      }
      for (const query of [`${a} ${b}`, `${a} `, ` ${b}`, `${b}\nend`])
        await notes.mustFind(query, ["phrase.md"]);
      for (const query of ["\t", `${b}\r\n`, `"${b}"  **`, `"${b}"`])
        await notes.mustFind(query, ["spaces.md"]);
      await notes.mustFind("*", ["spaces.md", "signs.md"]);
      const query = "Δω: o\u0308|日,😀";
      const shown = (await notes.pages(query, 1)).flatMap(({ paths }) => paths);
      mustBeThese(t, shown, ["greek.md", "greek-small.md"], `The search for ${show(query)}`);
    }),
  },
  {
    id: "snippets",
    title: "A match comes with a short snippet, and not with the whole note",
    rule: brief("A snippet has at most 200 characters: the match, with some text around it."),
    nudge: "The match may lie far down in a note, or in a line that is very long.",
    outline:
      "Take the match's index, step back a little but not below 0, and slice 200 from there.",
    run: withNotes(["1"], async (t, notes) => {
      const [word, near, far] = [t.random.name(), t.random.name(), t.random.name()];
      const filler = longText(t, 7000);
      const long = `${filler} ${far} ${filler}`;
      const passage = `${near} ${word.toUpperCase()} ${near}`;
      const oneLine = `${long} ${passage} ${filler}`.replaceAll("\r\n", " ");
      const files = {
        "start.md": `${passage}\n${long}`,
        "middle.md": `${long}\n${passage}\n${filler}`,
        "end.md": `${long}\n${passage}`,
        "one-line.md": oneLine,
        "short.md": passage,
      };
      await notes.folder.write(files);
      const search = async (query: string) => {
        const page = await notes.search({ query });
        for (const { path, snippet } of page.notes) {
          const message = `The snippet of ${path} has ${lengthOf(snippet)} characters. The limit is ${LIMITS.snippet}.`;
          t.assert(lengthOf(snippet) <= LIMITS.snippet, message, page.result);
        }
        const flood =
          "The result holds text from far outside the snippets, which fills the context.";
        t.assert(!JSON.stringify(page.result).includes(far), flood, page.result);
        return page;
      };

      const page = await search(word);
      mustBeThese(t, page.paths, Object.keys(files), `The search for "${word}"`);
      for (const { path, snippet } of page.notes) {
        const what = `The snippet of ${path} is ${show(snippet)}. It should show`;
        t.assert(snippet.includes(word.toUpperCase()), `${what} the match, as the note spells it.`);
        t.assert(snippet.includes(near), `${what} some text around the match.`);
      }
      await t.awkward("an empty query", () => search(""));
      await t.awkward("a long query", async () => {
        for (const length of [190, 1200]) {
          const query = oneLine.slice(300, 300 + length);
          const start = containing(query.slice(0, LIMITS.shownOfMatch));
          t.match((await search(query)).notes, [{ snippet: start }], "The list of notes");
        }
        await notes.mustFind(`${oneLine.slice(300, 1500)}${word}`, []);
      });
      await t.awkward("a match at the end of a very long note", async () => {
        const last = t.random.name();
        await notes.folder.write({ "end.md": `${"-".repeat(1_100_000)} ${last}` });
        t.match((await search(last)).notes, [{ snippet: containing(last) }], "The list of notes");
      });
    }),
  },
  {
    id: "search-output",
    title: "Search results fit their outputSchema, and also come as text",
    rule: legacy("server/tools#output-schema", "Structured results conform to the outputSchema."),
    nudge: "The SDK sends a key that your schema does not list, and the client then refuses it.",
    outline:
      "List every field in `outputSchema`, with `nextCursor` optional, and return no other. " +
      "`structured` adds the text block.",
    run: withNotes(["1"], async (t, notes) => {
      const word = t.random.name();
      const files = [1, 2, 3].map(() => [`${t.random.name()}.md`, `${word} ${t.random.name()}`]);
      await notes.folder.write(Object.fromEntries(files));
      const pages = await notes.pages(word, 2);
      const none = await notes.search({ query: t.random.name() });
      const results = [...pages, none].map(({ result }) => result);
      const [first] = pages[0]?.notes ?? [];
      const wrongNotes = [{ path: 7 }, { path: undefined }, { snippet: 7 }, { snippet: undefined }];
      await mustFitSchema(t, notes.tool("search"), results, [
        { notes: undefined },
        ...wrongNotes.map((change) => ({ notes: [{ ...first, ...change }] })),
        ...[{ total: undefined }, { total: "3" }, { nextCursor: 7 }],
      ]);
      for (const { result, notes: found, nextCursor } of pages) {
        const facts = found.flatMap(({ path, snippet }) => [path, ...snippet.split(/\W+/)]);
        mustSayInText(t, result, [...facts, nextCursor]);
      }
      const silent = "A search with no match needs a text block too, or the model sees nothing.";
      t.assert(textIn(none.result).trim(), silent, none.result);
    }),
  },
]);
