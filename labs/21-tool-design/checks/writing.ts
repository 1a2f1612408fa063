import { brief, checkGroup, contentWithText } from "../../../grader/author.ts";
import { awkwardNotes, LIMITS, longText, someImage } from "./fixtures.ts";
import { withNotes } from "./notes.ts";

export const writing = checkGroup({ category: "primitives", about: "4", points: 2 }, [
  {
    id: "writes",
    title: "Write saves the content exactly, and creates missing folders",
    rule: brief("Write saves `content` exactly, creates missing folders, and confirms in text."),
    nudge: "The note's folder may not exist yet, and nor may the folder above that.",
    outline: "Await `mkdir(dirname(file), { recursive: true })`, and then `writeFile`.",
    run: withNotes(["2", "4"], async (t, notes) => {
      const name = t.random.name();
      const result = await notes.mustWrite(`${name}.md`, t.random.text());
      t.match(result, { content: contentWithText }, `The result of ${notes.name("write")}`);
      await notes.mustWrite(`New/${t.random.name()}/${name}.MD`, t.random.text(), false);
      await notes.mustWrite(`New/${name}.md`, longText(t, LIMITS.image + 1));
      await notes.mustWrite(`other/${name}.md`, t.random.text(), true);
      await t.eachAwkward(awkwardNotes(t), async (content) => {
        const path = `${t.random.name()}.md`;
        await notes.call("write", { path, content });
        t.match(await notes.folder.read(path), content, `After the write, the file ${path}`);
      });
    }),
  },
  {
    id: "overwrite",
    title: "A note is replaced only if overwrite is true",
    rule: brief(
      "Without `overwrite`, writing to a note that exists is an error that has that word.",
    ),
    nudge: "An empty note exists too. Does your error tell the model how to insist?",
    outline:
      'Write with the flag "wx" unless `overwrite` is true, and put EEXIST in your own words.',
    run: withNotes(["2", "4"], async (t, notes) => {
      const [path, empty] = [`old/${t.random.name()}.md`, `${t.random.name()}.md`];
      await notes.folder.write({ [path]: longText(t, 500), [empty]: "" });
      const refuses = (path: string, overwrite?: boolean, content = t.random.text()) =>
        notes.mustChangeNothing("A refused write", () =>
          notes.mustFail("write", { path, content, overwrite }, `${path} exists`, ["overwrite"]),
        );
      await refuses(path);
      await refuses(path, false);
      await refuses(path, false, "");
      const text = `${t.random.plainName()}\nend`;
      // Each text is nearly the one before it.
      for (const it of [text, text.toUpperCase(), `${text}\n`, text]) {
        await notes.mustWrite(path, it, true);
      }
      await refuses(path);
      await refuses(path, false, text);
      await refuses(empty);
      await notes.mustChangeNothing('A write whose overwrite is the string "false"', () =>
        notes.attempt("write", { path, content: t.random.text(), overwrite: "false" }),
      );
      await notes.mustWrite(path, "", true);
      t.note("Another program removes the folder old.");
      await notes.folder.remove("old");
      await notes.mustWrite(path, t.random.text());
    }),
  },
  {
    id: "writes-together",
    title: "Of two writes that arrive together, one is refused",
    points: 1,
    rule: brief(
      "Write replaces a note only if `overwrite` is true, even when two calls arrive together.",
    ),
    nudge:
      "A model often makes several calls at once. What can happen between your test and your write?",
    outline:
      'Let the system test and create in one step: `writeFile(file, content, { flag: "wx" })`.',
    run: withNotes(["2", "4"], async (t, notes) => {
      const paths = ["", "", "new/", "new/"].map((folder) => `${folder}${t.random.name()}.md`);
      const calls = paths.flatMap((path) =>
        [1, 2].map((nth) => ({
          // A server may refuse this other spelling, but must not take it for another note.
          path: nth === 2 && path === paths[0] ? `./${path}` : path,
          content: t.random.text(),
          overwrite: path.includes("/") ? false : undefined,
        })),
      );
      const results = await Promise.all(calls.map((it) => notes.callTool(notes.name("write"), it)));
      const saved = calls.filter((_, at) => !results[at]?.isError);
      for (const path of paths) {
        const contents = saved
          .filter((call) => call.path.replace("./", "") === path)
          .map((call) => call.content);
        const message = `${contents.length} of two writes to the new note ${path} succeeded. Exactly one should.`;
        t.assert(contents.length === 1, message);
        t.match(await notes.folder.read(path), contents[0], `After both writes, the file ${path}`);
      }
    }),
  },
  {
    id: "writes-only-notes",
    title: "Only notes can be written",
    category: "security",
    points: 1,
    rule: brief("Write refuses files that are not notes. A refused write changes nothing."),
    nudge: "A script or a settings file in that folder may be run by some other program.",
    outline: "Test `mimeTypeOf(path)` before you create anything, a folder included.",
    run: withNotes(["2", "4"], async (t, notes) => {
      const name = t.random.name();
      await notes.folder.write({
        ".env": t.random.text(),
        "map.png": someImage(t),
        "a.md/b.md": "",
      });
      await notes.mustWrite(`${name}.md`, t.random.text());
      const others = [
        ".env",
        "map.png",
        `new/${name}.sh`,
        `${name}.md.sh`,
        `${name}.mdx`,
        "cmd",
        "c.md/d",
        "a.md",
      ];
      await notes.mustChangeNothing("A refused write", async () => {
        for (const path of others) {
          for (const overwrite of [true, undefined]) {
            const args = { path, content: t.random.text(), overwrite };
            await notes.mustFail("write", args, `${path} is not a note`);
          }
        }
      });
    }),
  },
]);
