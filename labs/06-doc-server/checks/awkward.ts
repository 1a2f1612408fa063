import {
  type AwkwardCase,
  awkwardArguments,
  brief,
  checkGroup,
  INHERITED_NAMES,
  inAnyOrder,
  nearMisses,
  parseJson,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { edit, findPassage, type Passage } from "./editing.ts";
import { type Documents, INDEX, type Library, uriOf, withOneLibrary } from "./library.ts";
import { expectCompletion, expectPrompt, FOR_PROMPT, FOR_TEMPLATE } from "./prompts.ts";

const PLAIN_ID = "site_plan.md";
const WITH_PLUS = "a+b.md";

/** Each beside the id that careless code would make of it. */
const ODD_IDS = [
  ...[`${PLAIN_ID}.bak`, `${PLAIN_ID} `, PLAIN_ID.toUpperCase()],
  ...[" lead.md", "a b.md", WITH_PLUS, "a%20b.md", "notes/a,b.md", "why?#1 (x).md"],
  ...["caf\u00e9.md", "cafe\u0301.md", "constructor", "__proto__", "0"],
];

function documentsWith(t: Tester, ids: string[]): Documents {
  return Object.fromEntries([PLAIN_ID, ...ids].map((id) => [id, `(${t.random.plainText()})`]));
}

/** An outside server has only its own ids to try. */
function idCases({ seeded, ids }: Library): AwkwardCase<string>[] {
  const values = seeded ? ODD_IDS : ids.slice(0, 3);
  return values.map((value) => ({ what: `the id ${show(value)}`, value }));
}

async function expectKnown(t: Tester, library: Library, id: string): Promise<void> {
  const text = await library.original(id);
  t.about = "1";
  t.match(await library.read(id), text, `The text of ${show(id)}`);
  t.about = "4";
  await library.mustFetch(id, text);
  t.about = "5";
  await expectPrompt(t, library, id);
  t.about = "2";
  const passage = { id, before: "(", text: text.slice(1, -1), after: ")" };
  if (library.seeded) await edit(t, library, passage, t.random.text());
}

async function expectUnknown(t: Tester, library: Library, doc_id: string, old_str: string) {
  const why = `There is no document ${show(doc_id)}`;
  t.about = "1";
  await library.mustGiveToolError("read_doc_contents", { doc_id }, why);
  t.about = "2";
  await library.mustGiveToolError("edit_document", { doc_id, old_str, new_str: "new" }, why);
  t.about = "4";
  // Other SDKs tidy a URI in their own ways before the handler sees it.
  if (library.seeded) await library.mustNotFind(uriOf(doc_id));
}

/** Replaces the whole text of a document, and returns the passage in its middle. */
async function rewrite(t: Tester, library: Library, passage: Passage): Promise<Passage> {
  const { id, before, text, after } = passage;
  const whole = { id, before: "", text: await library.read(id), after: "" };
  await edit(t, library, whole, before + text + after);
  return passage;
}

async function expectNoMatch(t: Tester, library: Library, passage: Passage, old_str: string) {
  const { id, before, text, after } = passage;
  const args = { doc_id: id, old_str, new_str: "new" };
  await library.mustGiveToolError("edit_document", args, "old_str is not in the document");
  t.match(await library.read(id), before + text + after, `After a failed edit, ${id}`);
}

async function tryEdits(t: Tester, library: Library): Promise<void> {
  const { id } = await edit(t, library, await findPassage(t, library), t.random.text());
  const holding = (text: string, before = "[Before]", after = "[After]") =>
    rewrite(t, library, { id, before, text, after });
  const replace = async (passage: Promise<Passage>, text = t.random.text()) =>
    edit(t, library, await passage, text);

  const whole =
    "an old_str that is the whole text, from position 0, with any white space at its ends";
  await t.awkward(whole, () => holding("word"));
  await t.awkward("a passage at the very start", () => replace(holding("word", "")));
  await t.awkward("a passage at the very end", () => replace(holding("word", "[Before]", "")));
  await t.awkward("a passage inside a word", () => replace(holding("or", "sw", "d")));
  await t.awkward("a passage that also occurs in other letter case", () =>
    replace(holding("word", "Word ", " WORD")),
  );
  await t.awkward("a passage that is no valid pattern", () => replace(holding("(x[*\\")));
  await t.awkward("a new_str that contains old_str", () => replace(holding("word"), "word word"));
  await t.awkward("a new_str that equals old_str", () => replace(holding("word"), "word"));
  const texts = awkwardArguments(t, 20_000).filter(({ value }) => value !== "");
  const word = await holding("word");
  await t.eachAwkward(texts, async (text) => {
    const passage = await edit(t, library, word, text);
    t.about = "4";
    await library.mustFetch(id, passage.before + text + passage.after);
    t.about = "2";
    await edit(t, library, passage, "word");
  });

  const text = "caf\u00e9 and tea.pot";
  const passage = await holding(text);
  const alike = [
    text.normalize("NFD"),
    text.replace(" ", "  "),
    text.replace(" ", "."),
    ` ${text}`,
  ];
  const misses = [...nearMisses(text).map(({ value }) => value), ...alike];
  for (const old_str of misses.filter((each) => !text.includes(each))) {
    const what = `the old_str ${show(old_str)}, which only looks like ${show(text)}`;
    await t.awkward(what, () => expectNoMatch(t, library, passage, old_str));
  }

  await t.awkward("an old_str that occurs twice", async () => {
    await holding("word", "", " word");
    const args = { doc_id: id, old_str: "word", new_str: "new" };
    const { error, result } = await library.wire.request("tools/call", {
      name: "edit_document",
      arguments: args,
    });
    const hasChanged = (await library.read(id)) !== "word word";
    const hasFailed = Boolean(error || result?.isError);
    t.assert(!(hasFailed && hasChanged), "The edit gave an error, yet it changed the document.");
    t.assert(hasFailed || hasChanged, "The edit reported success, yet it changed nothing.");
  });

  await t.awkward("an edit that leaves the document empty", async () => {
    await expectNoMatch(t, library, await replace(holding("word", "", ""), ""), "word");
    t.about = "4";
    await library.mustFetch(id, "");
  });
}

const manyIds = Array.from({ length: 70 }, (_, at) => `report-${at}`);

export const awkward = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-ids",
    title: "An id is taken exactly as it is spelled",
    about: "1",
    rule: brief("Any id finds its own document, and an id that only looks like one finds none."),
    nudge: "Does your code trim an id, change its case, or decode it more than once?",
    outline:
      "Use `documents.get(doc_id)` as it is. Only the template decodes its id, and only once.",
    run: withOneLibrary(
      ["1", "2", "4", "5"],
      async (t, library) => {
        const id = library.seeded ? "lone_plan.md" : library.ids[0];
        const text = await library.read(id);
        const unknown = [
          ...nearMisses(id),
          ...INHERITED_NAMES,
          { what: 'the id "toString"', value: "toString" },
        ];
        await t.eachAwkward(
          unknown.filter(({ value }) => library.knowsAllIds && !library.ids.includes(value)),
          (other) => expectUnknown(t, library, other, text),
        );
        if (library.seeded) {
          await t.awkward("a + that the client did not escape", async () => {
            t.about = "4";
            const contents = [{ text: library.seeded?.[WITH_PLUS] }];
            const uri = `${INDEX}/${WITH_PLUS}`;
            t.match(await library.readResource(uri), { contents }, `The read of ${uri}`);
          });
        }
        await t.eachAwkward(idCases(library), (each) => expectKnown(t, library, each));
      },
      (t) => documentsWith(t, ["lone_plan.md", ...ODD_IDS]),
    ),
  },
  {
    id: "awkward-edits",
    title: "An edit works for any passage, anywhere, and only for an exact match",
    about: "2",
    rule: brief("old_str and new_str are plain text, and a document may be empty."),
    nudge:
      'Does your code treat position 0 or the text "" as "not found"? Does it trim or clean the texts?',
    outline: "Test with `includes` and `=== undefined`, and use both strings as they are.",
    run: withOneLibrary(["1", "2", "4"], tryEdits),
  },
  {
    id: "awkward-lists",
    title: "The index and the completions have every id, however many and unusual",
    about: "6",
    rule: brief(
      "The index has all ids. Completion offers every id that starts with what was typed.",
    ),
    nudge: "Does your code cut a list short, or change what was typed before it compares?",
    outline:
      "Filter all keys with `id.startsWith(typed)`. The SDK keeps a completion to 100 values.",
    run: withOneLibrary(
      ["3", "4", "5", "6"],
      async (t, library) => {
        await expectCompletion(t, library, FOR_PROMPT, library.ids[0]);
        const starts = ["", "report-", "report-1", " l", "a ", "a%2", "why?#1 (", "notes/"];
        const typed = [...starts, ...idCases(library).map(({ value }) => value)];
        await t.eachAwkward(
          typed.map((value) => ({ what: `the typed text ${show(value)}`, value })),
          (value) =>
            Promise.all(
              [FOR_PROMPT, FOR_TEMPLATE].map((ref) => expectCompletion(t, library, ref, value)),
            ),
        );
        t.about = "3";
        await t.awkward("many ids, some of which look alike", async () => {
          const { contents } = await library.readResource(INDEX);
          t.match(parseJson(textOf(contents?.[0]?.text)), inAnyOrder(library.ids), "The index");
        });
      },
      (t) => documentsWith(t, [...ODD_IDS, ...manyIds]),
    ),
  },
]);
