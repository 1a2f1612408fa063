import { brief, checkGroup, legacy, show } from "../../../grader/author.ts";
import { awkwardNotes, LIMITS, longText, MADE_UP_CURSORS } from "./fixtures.ts";
import { withNotes, withNotesInEachEra } from "./notes.ts";
import { lengthOf, mustFitSchema, mustSayInText } from "./results.ts";

export const reading = checkGroup({ category: "primitives", about: "2 addReadTool", points: 2 }, [
  {
    id: "reads",
    title: "Read gives a note's exact text, as it is now",
    rule: brief("Read gives a note's exact text, and sees the disk as it is now."),
    nudge: "Start with a `locate` that only joins `root` and `path`. Is an empty note an error?",
    outline: 'Return `structured({ text })`, from `readFile(await locate(root, path), "utf8")`.',
    run: withNotesInEachEra(["2"], async (t, notes) => {
      const name = t.random.name();
      const files = {
        [`${name}.md`]: t.random.text(),
        [`${t.random.name()}/Deep/${name}.MD`]: `---\ntags: a\n---\n# ${t.random.text()}\n`,
      };
      await notes.folder.write(files);
      for (const [path, text] of Object.entries(files)) await notes.mustRead(path, text);
      await t.eachAwkward(awkwardNotes(t), async (text) => {
        t.note(`Another program changes ${name}.md.`);
        await notes.folder.write({ [`${name}.md`]: text });
        await notes.mustRead(`${name}.md`, text);
      });
    }),
  },
  {
    id: "parts",
    title: "A long note comes in parts",
    rule: brief("A note of over 10,000 characters comes in parts of at most that size."),
    nudge: "Joined, the parts must be the note. What happens at exactly 10,000 characters?",
    outline: "Let the cursor be where the next part starts. Give one only if text is left there.",
    run: withNotes(["2"], async (t, notes) => {
      const { part } = LIMITS;
      const lengths = [part, part + 1, 2 * part, 3 * part + t.random.int(100, 999)];
      const oneLine = [`${"é".repeat(part - 1)}.`, `x${"é".repeat(part + 9)}`, " \n".repeat(part)];
      for (const text of [...lengths.map((length) => longText(t, length)), ...oneLine]) {
        const path = `${t.random.name()}.md`;
        await notes.folder.write({ [path]: text });
        const parts = await notes.parts(path);
        const sizes = parts.map((it) => lengthOf(it.text));
        const got = `A note of ${text.length} characters came in parts of ${show(sizes)}.`;
        t.assert(Math.max(...sizes) <= part, `${got} The limit is ${part}.`);
        t.assert(!sizes.includes(0), `${got} Give a nextCursor only if more follows.`);
        t.assert(text.length > part || sizes.length === 1, `${got} It should come whole.`);
        t.match(parts.map((it) => it.text).join(""), text, "The text of the joined parts");
        if (text.length < 3 * part) continue;

        const again = await notes.readPart(path, parts[0]?.nextCursor);
        t.match(again.text, parts[1]?.text, "When its cursor is tried again, the second part");
        const flood = "The result with the first part also holds the end of the note.";
        const lateLine = text.split("\r\n").at(-2) ?? "";
        t.assert(!JSON.stringify(parts[0]?.result).includes(lateLine), flood);

        t.note(`Another program puts ${path} into capitals.`);
        await notes.folder.write({ [path]: text.toUpperCase() });
        // To refuse the cursor of a note that has changed is fine.
        const { result } = await notes.attempt("read", { path, cursor: parts[0]?.nextCursor });
        const stale = "The note has changed, but its second part still has the old text.";
        t.assert(result?.structuredContent?.text !== again.text, stale, result);
      }
    }),
  },
  {
    id: "read-output",
    title: "Read results fit their outputSchema, and also come as text",
    points: 1,
    rule: legacy("server/tools#output-schema", "Structured results conform to the outputSchema."),
    nudge: "If the host shows the model only `content`, does it learn that the note goes on?",
    outline: "List `text` and an optional `nextCursor` in `outputSchema`, and use `structured`.",
    run: withNotes(["2"], async (t, notes) => {
      await notes.folder.write({ "long.md": longText(t, LIMITS.part + 500), "empty.md": "" });
      const parts = [...(await notes.parts("long.md")), await notes.readPart("empty.md")];
      const results = parts.map(({ result }) => result);
      const wrong = [{ text: undefined }, { text: 7 }, { nextCursor: 7 }];
      await mustFitSchema(t, notes.tool("read"), results, wrong);
      for (const { result, text, nextCursor } of parts) {
        const lines = text.trim().split("\r\n");
        mustSayInText(t, result, [lines[0], lines.at(-2), nextCursor]);
      }
    }),
  },
  {
    id: "read-errors",
    title: "A failed read tells the model what to do next",
    category: "error-codes",
    rule: brief(
      "A missing note's error has its path and the search tool's name. Only notes are read.",
    ),
    nudge: "The model reads your error and tries again. What would you want to be told?",
    outline:
      "Test `mimeTypeOf(path)` and the cursor. Catch the failure of `readFile`, and throw a " +
      "sentence of your own that names the search tool.",
    run: withNotes(["1", "2"], async (t, notes) => {
      const [name, text] = [t.random.name(), longText(t, LIMITS.part + 1)];
      const noNotes = [
        ".env",
        `${name}.txt`,
        `${name}.mdx`,
        `${name}.md.bak`,
        "cmd",
        "a.md/b.json",
      ];
      const files = Object.fromEntries(noNotes.map((path) => [path, t.random.text()]));
      await notes.folder.write({ ...files, [`${name}.md`]: text });
      await notes.mustRead(`${name}.md`, text);

      for (const path of [`${t.random.name()}.md`, `gone/${name}.md`, `${name.slice(0, -1)}.md`]) {
        await notes.mustFail("read", { path }, "There is no such note", [
          path,
          notes.name("search"),
        ]);
      }
      for (const path of [...noNotes, "a.md"]) {
        await notes.mustFail("read", { path }, `${path} is not a note`);
      }
      for (const cursor of [...MADE_UP_CURSORS, "99999999"]) {
        const why = `The server never gave the cursor ${show(cursor)}`;
        await notes.mustFail("read", { path: `${name}.md`, cursor }, why, ["cursor"]);
      }
    }),
  },
]);
