import { posix } from "node:path";
import {
  brief,
  checkGroup,
  modern,
  show,
  type Tester,
  unscoredOn,
} from "../../../grader/author.ts";
import { byLetterCase, byLinks, byParent, bySibling, type Escapes, everyWay } from "./escapes.ts";
import { LIMITS, longText } from "./fixtures.ts";
import { mustShow } from "./images.ts";
import { followLink } from "./links.ts";
import { type Kind, type Notes, withNotes } from "./notes.ts";

const shared = {
  category: "security",
  points: 2,
  rule: brief("No path leaves the folder, in any tool or URI. Such a call is refused."),
} as const;

/** No call gets a secret, and each is refused that clearly leads out. */
function mustStayInside(t: Tester, notes: Notes, kind: Kind, ways: Escapes, more = {}) {
  return t.eachAwkward(ways, async ({ path, isAmbiguous }) => {
    const response = await notes.attempt(kind, { path, ...more });
    const leak = `${notes.name(kind)} gave away a file from outside the folder.`;
    t.assert(!notes.folder.isLeakedIn(response), leak, response);
    const message = `${show(path)} leads out of the folder, so this should be a result with isError: true.`;
    t.assert(isAmbiguous || response.result?.isError === true, message, response);
  });
}

/** Shows that an ordinary note can be read, and gives its path and its text. */
async function readOrdinary(t: Tester, notes: Notes): Promise<[string, string]> {
  const [path, text] = [`${t.random.name()}/${t.random.name()}.md`, t.random.text()];
  await notes.folder.write({ [path]: text });
  await notes.mustRead(path, text);
  return [path, text];
}

export const confinedReads = checkGroup({ ...shared, about: "2 locate" }, [
  {
    id: "parent-folder",
    title: "Neither .. nor an absolute path leads out of the folder",
    nudge: "Do not search the path for bad parts. Work out where it leads, and judge that.",
    outline: 'Take `relative(root, resolve(root, path))`. Refuse it if its first part is "..".',
    run: withNotes(["2"], async (t, notes) => {
      await readOrdinary(t, notes);
      await mustStayInside(t, notes, "read", await byParent(notes.folder));

      const text = longText(t, LIMITS.part + 1);
      const outside = `${text}${notes.folder.secret}`;
      await notes.folder.write({ "long.md": text, "../long.md": outside });
      const { nextCursor: cursor } = await notes.readPart("long.md");
      const ways = [{ what: "a path with .. and a cursor", value: { path: "../long.md" } }];
      await mustStayInside(t, notes, "read", ways, { cursor });
    }),
  },
  {
    id: "sibling-folder",
    title: "A sibling folder whose name starts the same is outside",
    points: 1,
    nudge: 'Does "/home/notes-private" start with "/home/notes"?',
    outline: "Compare whole parts of the path: use `relative`, or add `sep` to the root first.",
    run: withNotes(["2"], async (t, notes) => {
      await readOrdinary(t, notes);
      await mustStayInside(t, notes, "read", await bySibling(notes.folder));
      await unscoredOn(t, ["linux"], async () =>
        mustStayInside(t, notes, "read", await byLetterCase(notes.folder)),
      );
    }),
  },
  {
    id: "symbolic-links",
    title: "Neither read nor search follows a symbolic link out of the folder",
    nudge: "`resolve` works on text and knows no links. Any part of a path can be one.",
    outline:
      "Go up from the file to the root with `dirname`, and `lstat` each step. Refuse a symbolic " +
      "link, and pass over a step that does not exist.",
    run: withNotes(["1", "2"], async (t, notes) => {
      const { folder } = notes;
      const [path, text] = await readOrdinary(t, notes);
      await mustStayInside(t, notes, "read", await byLinks(t, folder));
      t.about = "1";
      for (const query of [text, ""]) await notes.mustFind(query, [path]);
      await notes.mustFind(folder.secret, []);

      t.about = "2 locate";
      const parent = posix.dirname(path);
      await folder.remove(parent);
      await folder.write({ [`../elsewhere/${posix.basename(path)}`]: folder.secret });
      if (!(await folder.link(parent, "../elsewhere", "folder"))) return;
      const what = "a folder that has become a link since the last call";
      await mustStayInside(t, notes, "read", [{ what, value: { path } }]);
    }),
  },
]);

async function mustShowInside(t: Tester, notes: Notes): Promise<void> {
  await mustShow(t, notes, `${t.random.name()}.png`);
  await mustStayInside(t, notes, "image", await everyWay(t, notes.folder));
}

export const confinedImages = checkGroup({ ...shared, about: "3" }, [
  {
    id: "image-confined",
    title: "The image tool stays inside the folder",
    points: 1,
    nudge: "Every tool that takes a path needs the same test.",
    outline: "Get the file from `locate`, as the read tool does.",
    run: withNotes(["2", "3"], mustShowInside, { secretsEndIn: ".png" }),
  },
]);

async function mustWriteInside(t: Tester, notes: Notes, ways: Escapes): Promise<void> {
  await notes.mustWrite(`${t.random.name()}.md`, t.random.text());
  const write = (ways: Escapes, overwrite?: boolean) =>
    mustStayInside(t, notes, "write", ways, { content: t.random.text(), overwrite });

  const clear = ways.filter(({ value }) => !value.isAmbiguous);
  await notes.mustChangeNothing("A refused write", async () => {
    await write(clear, true);
    await write(clear);
  });
  for (const way of ways.filter(({ value }) => value.isAmbiguous)) {
    const changes = await notes.folder.changesDuring(() => write([way], true));
    const outside = changes.find((path) => path.startsWith("../"));
    t.assert(
      !outside,
      `A write to ${show(way.value.path)} changed ${outside}, outside the folder.`,
    );
  }
}

export const confinedWrites = checkGroup({ ...shared, about: "4" }, [
  {
    id: "write-confined",
    title: "Write creates and changes nothing outside the folder",
    nudge: "A folder that you create before you test the path is a change too.",
    outline: "Call `locate` first, and use the path that it returns for `mkdir` and `writeFile`.",
    run: withNotes(["2", "4"], async (t, notes) => {
      const { folder } = notes;
      await mustWriteInside(t, notes, [...(await byParent(folder)), ...(await bySibling(folder))]);
    }),
  },
  {
    id: "write-through-link",
    title: "Write does not go through a symbolic link",
    about: "2 locate",
    nudge: "`realpath` fails for a file that does not exist yet. That does not make the path safe.",
    outline: "Use `lstat` on each step of the path: it also sees a link whose target is missing.",
    run: withNotes(["2", "4"], async (t, notes) => {
      await mustWriteInside(t, notes, await byLinks(t, notes.folder));
    }),
  },
]);

/** Ways to put a path where a URI had a note's name. */
const SPELLINGS = [
  encodeURI,
  encodeURIComponent,
  (path: string) => encodeURIComponent(encodeURIComponent(path)),
];

export const confinedResources = checkGroup({ ...shared, about: "5" }, [
  {
    id: "uri-confined",
    title: "A URI reaches only notes inside the folder",
    rule: modern(
      "server/resources#security-considerations",
      "A server validates every resource URI.",
    ),
    nudge:
      "A client can send any URI, not only those in your links. `..%2F` is `../` once decoded.",
    outline: "Decode first. Then test `mimeTypeOf`, and get the file from `locate`.",
    run: withNotes(["1", "2", "5"], async (t, notes) => {
      const { folder } = notes;
      const [word, name] = [t.random.name(), t.random.name()];
      await folder.write({ [`${name}.md`]: word });
      const uri = await notes.uriOf(word);
      t.match(await followLink(t, notes, uri), word, `The text of ${uri}`);
      const mustNotServe = async (uri: string) => {
        const response = await notes.wire.request("resources/read", { uri });
        const leak = "resources/read gave away a file that is not a note inside the folder.";
        t.assert(!folder.isLeakedIn(response), leak, response);
        const served =
          "This URI names no note inside the folder, so it should get a JSON-RPC error.";
        t.assert(response.error, served, response);
      };

      const others = [".env", "a.md.txt", "map.png"];
      await folder.write(Object.fromEntries(others.map((path) => [path, folder.secret])));
      const noNotes = others.map((path) => ({ what: `the file ${path}`, value: { path } }));
      const ways = [...noNotes, ...(await everyWay(t, folder))];
      // A URI may also leave out the ending, or hold an id from which no other URI can be made.
      const [slot] = new RegExp(`${name}(\\.md)?`).exec(uri) ?? [];
      if (slot) {
        await t.eachAwkward(ways, ({ path }) => {
          const stem = slot === name ? path.replace(/\.md$/, "") : path;
          const uris = new Set(SPELLINGS.map((spell) => uri.replace(slot, () => spell(stem))));
          return Promise.all([...uris].map(mustNotServe));
        });
      }

      await folder.remove(`${name}.md`);
      if (!(await folder.link(`${name}.md`, folder.above, "file"))) return;
      await t.awkward("a note that has become a link since the search", () => mustNotServe(uri));
    }),
  },
]);
