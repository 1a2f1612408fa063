import {
  anyString,
  anyText,
  brief,
  checkGroup,
  modern,
  satisfying,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { LIMITS, longText } from "./fixtures.ts";
import { type Notes, withNotesInEachEra } from "./notes.ts";
import { linksIn } from "./results.ts";

/** Parameters such as a charset are free. */
const markdown = satisfying('"text/markdown"', (it) => /^text\/markdown\s*(;|$)/.test(textOf(it)));

/** The text that a link's URI leads to. */
export async function followLink(t: Tester, notes: Notes, uri: string): Promise<string> {
  t.assert(!/\s/.test(uri) && URL.canParse(uri), `The link's uri ${show(uri)} is not a valid URI.`);
  const isSame = (it: string) => URL.canParse(it) && new URL(it).href === new URL(uri).href;
  const itsUri = satisfying(show(uri, 200), (it) => isSame(textOf(it)));
  const contents = [{ uri: itsUri, mimeType: markdown, text: anyString }] as const;
  return t.match(await notes.readResource(uri), { contents }, `The read of ${uri}`).contents[0]
    .text;
}

export const links = checkGroup({ category: "primitives", about: "5" }, [
  {
    id: "links",
    title: "Each note on a search page has a resource link that can be read",
    points: 3,
    rule: brief(
      "A search result links to each note on its page, and each link gives the whole text.",
    ),
    nudge: "A path has slashes and spaces. Does it come back from the URI as it went in?",
    outline:
      'Pass `structured` a `{ type: "resource_link", uri, name }` for each note. Put the path ' +
      "into the URI with `encodeURIComponent`, and decode it in a template such as `notes:///{path}`.",
    run: withNotesInEachEra(["1", "2", "5"], async (t, notes) => {
      const [word, name] = [t.random.name(), t.random.name()];
      const files = new Map([
        [`${name}.md`, `\uFEFF ${word} é e\u0301 😀\r\n`],
        [`My Trips/2026/${name}.MD`, `${word} ${t.random.text()}`],
        [`${t.random.name()}.md`, `${word} ${longText(t, 11 * LIMITS.part)}`],
      ]);
      await notes.folder.write({ ...Object.fromEntries(files), "other.md": t.random.text() });
      notes.mustDeclare("resources");
      for (const { result, paths } of await notes.pages(word, 2)) {
        const pattern = paths.map(() => ({ uri: anyText, name: anyText }));
        const texts: string[] = [];
        for (const link of t.match(linksIn(result), pattern, "The list of resource links")) {
          if (link.mimeType) t.match(link.mimeType, markdown, "The link's mimeType");
          texts.push(await followLink(t, notes, link.uri));
        }
        const lacking = paths.find((path) => !texts.includes(files.get(path) ?? ""));
        t.assert(
          !lacking,
          `No link on this page gives the whole, exact text of ${lacking}.`,
          result,
        );
      }

      const many = Array.from({ length: LIMITS.page + 1 }, (_, at) => [`${at}.md`, name]);
      await notes.folder.write(Object.fromEntries(many));
      const { result, paths } = await notes.search({ query: name, limit: LIMITS.largestPage });
      const uris = new Set(linksIn(result).map((link) => link?.uri));
      t.match(uris.size, paths.length, "On a long page, the number of different links");
    }),
  },
  {
    id: "stale-link",
    title: "A link gives the current text, or an error once the note is gone",
    category: "error-codes",
    points: 1,
    rule: modern("server/resources#error-handling", "A resource that does not exist gets -32602."),
    nudge: "Resources have no `isError`, and a plain Error says that your server broke.",
    outline: "Read the file each time. If that fails, throw `new ResourceNotFoundError(uri.href)`.",
    run: withNotesInEachEra(["1", "2", "5"], async (t, notes) => {
      const [word, path] = [t.random.name(), `${t.random.name()}.md`];
      await notes.folder.write({ [path]: word });
      const uri = await notes.uriOf(word);
      for (const text of [word, t.random.text(), ""]) {
        t.note(`${path} now holds ${show(text)}.`);
        await notes.folder.write({ [path]: text });
        t.match(await followLink(t, notes, uri), text, `The text of ${uri}`);
      }
      t.note(`Another program removes ${path}.`);
      await notes.folder.remove(path);
      // In 2025-11-25 the code is only a SHOULD, and the SDKs do not agree on it.
      const code = notes.era === "modern" ? -32602 : undefined;
      await notes.wire.error("resources/read", { uri }, code);
      await t.awkward("a note whose place a folder has taken", async () => {
        await notes.folder.write({ [path]: null });
        await notes.wire.error("resources/read", { uri }, code);
      });
    }),
  },
]);
