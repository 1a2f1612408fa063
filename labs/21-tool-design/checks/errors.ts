import { basename } from "node:path";
import { brief, type Check, type JsonObject } from "../../../grader/author.ts";
import { LIMITS, someImage } from "./fixtures.ts";
import { KINDS, type Kind, withNotes } from "./notes.ts";

const STACK_FRAME = /\\n\s+at .*:\d+:\d+|Traceback \(most recent/;

export const errors: Check[] = [
  {
    id: "private-errors",
    title: "No error shows a stack trace or the folder's absolute path",
    category: "security",
    points: 2,
    about: "5",
    rule: brief("No error shows a stack trace or the folder's absolute path."),
    nudge: "Node's own messages hold the absolute path, and the SDK passes on whatever is thrown.",
    outline: "Catch every failure of a file operation. Throw a sentence that names `path` instead.",
    run: withNotes(["1", "2", "3", "4", "5"], async (t, notes) => {
      const { folder } = notes;
      const word = t.random.name();
      const large = someImage(t, "png", LIMITS.image + 1);
      await folder.write({ "a.md": word, "b.md": null, "b.png": null, "large.png": large });
      const uri = await notes.uriOf(word);
      // Every absolute path in the sandbox has this part, however it is escaped.
      const sandbox = basename(t.sandbox.folder);
      const mustBePrivate = (response: JsonObject) => {
        const text = JSON.stringify(response);
        t.assert(response.error || response.result?.isError, "This call should fail.", response);
        t.assert(!STACK_FRAME.test(text), "The error holds a stack trace.", response);
        const shown =
          "The error shows an absolute path, which tells the model about the user's disk.";
        t.assert(!text.includes(sandbox), shown, response);
      };
      const fails = async (kind: Kind, args: object) => {
        t.about = KINDS[kind].about;
        mustBePrivate(await notes.attempt(kind, args));
      };

      const unusable = ["../c", "a.md/c", "a.md/c/d", "b", "c\0", "c".repeat(300)];
      if (await folder.link("out", "..", "folder")) unusable.push("out/c");
      for (const start of ["gone", ...unusable]) {
        await fails("read", { path: `${start}.md` });
        await fails("image", { path: `${start}.png` });
      }
      for (const kind of ["read", "image"] as const) await fails(kind, { path: "c.txt" });
      await fails("read", { path: "a.md", cursor: "next" });
      await fails("search", { query: word, cursor: "next" });
      await fails("image", { path: "large.png" });
      for (const start of unusable) {
        await fails("write", { path: `${start}.md`, content: "", overwrite: true });
      }
      for (const path of ["a.md", "c.txt"]) await fails("write", { path, content: "" });

      // The error may repeat the URI, and one that starts with file: has the absolute path.
      if (uri.includes(sandbox)) return;
      t.about = "5";
      t.note("Another program removes a.md.");
      await folder.remove("a.md");
      mustBePrivate(await notes.wire.request("resources/read", { uri }));
    }),
  },
];
