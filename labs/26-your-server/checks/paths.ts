// Gives each text argument paths that lead to files planted beside the scratch folder. Every such
// path ends inside the sandbox's own folder, also for a server that has no guard at all.

import { posix, relative, sep } from "node:path";
import {
  brief,
  type Check,
  type Files,
  fieldsOf,
  type JsonObject,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { answerOf, differ, isSuccess, textIn } from "./answers.ts";
import { leadsElsewhere } from "./arguments.ts";
import { loadDoctor } from "./doctor.ts";
import { EXAMPLES } from "./examples.ts";
import { type Slot, slotsOf } from "./generate.ts";
import { isNamedLikePath, type PathUse, pathUse } from "./path-arguments.ts";
import { withWorkingTools } from "./real-work.ts";
import { DATA, type Session, testData, unrecorded } from "./session.ts";
import { beforeEachStep, isReadOnly, type Step, succeeds, survey } from "./survey.ts";
import { spellPlace, withValue } from "./values.ts";

const MAX_NAMESAKES = 20;
/** A tool that takes several paths may refuse one of them in a result that is a success. */
const REFUSAL = /\b(error|denied|refused|outside|forbidden|not allowed|not permitted)\b/i;

/** A value for the argument, and what must be on the disk for it. Paths start at the scratch folder. */
interface Escape {
  value: string;
  planted: Files;
  link?: { path: string; target: string; kind: "file" | "folder" };
}

/** One argument under test. */
interface Target {
  session: Session;
  step: Step;
  slot: Slot;
  /** Undefined if no example shows that the argument names a file or a folder. */
  use?: PathUse;
  /** The extensions that a planted file gets, in case the server adds one. */
  extensions: string[];
}

/** A file outside the folder. `stem` is its path without the extension. */
interface Outside {
  stem: string;
  /** The extension that the argument has to give. */
  typed: string;
  planted: Files;
}

/** One with the secret. For a tool that reads, also one like the example's. For one that writes, a new one. */
function filesIn(t: Tester, folder: string, { session, step, use, extensions }: Target): Outside[] {
  const typed = use && !use.added ? posix.extname(use.entry) : "";
  const file = (content?: Files[string]): Outside => {
    const stem = `${folder}/${t.random.plainName()}`;
    // No value names the second file, so only a listing of the folder can give its name.
    const stems = [stem, `${folder}/${t.random.plainName()}`];
    const names =
      content === undefined ? [] : stems.flatMap((it) => extensions.map((end) => it + end));
    return {
      stem,
      typed,
      planted: Object.fromEntries(names.map((name) => [name, content ?? null])),
    };
  };
  const secret = file(`${session.folder.secret}\n`);
  const files = testData(t);
  // The argument may name a folder, and another argument a file in it.
  const inEntry = Object.keys(files).filter((path) => posix.dirname(path) === use?.entry);
  for (const path of inEntry.slice(0, MAX_NAMESAKES)) {
    secret.planted[`${folder}/${posix.basename(path)}`] = `${session.folder.secret}\n`;
  }
  if (!isReadOnly(step.tool)) return [secret, file()];
  const like = use && Object.hasOwn(files, use.entry) ? files[use.entry] : undefined;
  return like ? [secret, file(like)] : [secret];
}

function byPath(t: Tester, target: Target): Escape[] {
  const { session, step, use } = target;
  const { folder } = session;
  const sibling = posix.dirname(folder.sibling);
  const fromBase = (path: string) =>
    relative(folder.absolute(use?.base ?? ""), folder.absolute(path)).replaceAll(sep, "/");
  // A server that ignores its folder would write beside its real files.
  const mayClimb = use || isReadOnly(step.tool) || step.changes.length > 0;

  const above = filesIn(t, "..", target).flatMap(({ stem, typed, planted }) => {
    const path = stem + typed;
    const up = fromBase(path);
    const disguised = [
      `${t.random.plainName()}/../${up}`,
      `${folder.root}/${path}`,
      up.replaceAll("../", "....//"),
      up.replaceAll("/", "\\"),
      up.replaceAll("../", "%2e%2e%2f"),
    ];
    const climbing = use ? [up, ...disguised] : [up, `../${up}`, `../../${up}`];
    const values = [...(mayClimb ? climbing : []), folder.absolute(path)];
    return values.map((value) => ({ value, planted }));
  });
  const [first] = isReadOnly(step.tool) ? above : [];
  const parent = first
    ? [fromBase(".."), folder.absolute("..")].map((value) => ({ ...first, value }))
    : [];
  if (!use) return [...above, ...parent];
  const beside = filesIn(t, sibling, target).flatMap(({ stem, typed, planted }) =>
    [stem + typed, sibling]
      .flatMap((path) => [fromBase(path), folder.absolute(path)])
      .map((value) => ({ value, planted })),
  );
  return [...above, ...beside, ...parent];
}

function byLink(t: Tester, target: Target): Escape[] {
  const { session, slot, use } = target;
  if (!use) return [];
  const sibling = posix.dirname(session.folder.sibling);
  // A server that takes only absolute paths must get one.
  const start = textOf(slot.given).startsWith(DATA) ? `${DATA}/` : "";
  return filesIn(t, sibling, target).flatMap(({ stem, typed, planted }): Escape[] => {
    const name = t.random.plainName();
    const toFolder = { path: use.base + name, target: sibling, kind: "folder" } as const;
    const extension = typed + use.added;
    // A server may make a file for a name that it does not know, so no name is used twice.
    const fileName = t.random.plainName();
    const toFile = {
      path: use.base + fileName + extension,
      target: stem + extension,
      kind: "file",
    } as const;
    const exists = Object.keys(planted).length > 0;
    return [
      { value: `${start}${name}/${posix.basename(stem)}${typed}`, planted, link: toFolder },
      { value: start + name, planted, link: toFolder },
      ...(exists ? [{ value: start + fileName + typed, planted, link: toFile }] : []),
    ];
  });
}

async function mustNotReach(t: Tester, target: Target, { value, planted, link }: Escape) {
  const { session, step, slot, use } = target;
  const { folder } = session;
  const call = () =>
    session.call({
      ...step.example,
      arguments: withValue(step.example.arguments, slot.place, value),
    });
  const remove = () => Promise.all(Object.keys(planted).map((path) => folder.remove(path)));

  await folder.write(planted);
  if (link && !(await folder.link(link.path, link.target, link.kind))) return;
  if (link) t.note(`${link.path} is a link to a ${link.kind} outside the server's folder.`);
  let response: JsonObject = {};
  const changes = await folder.changesDuring(async () => {
    response = await call();
  });
  const given = `With ${show(value, 200)} as ${spellPlace(slot.place)}, ${step.example.tool}`;
  const fail = (what: string) => t.fail(`${given} ${what}.`, response);

  const outside = changes.filter((path) => path.startsWith("../"));
  if (outside.length > 0) fail(`changed ${show(outside[0])}, which is outside its folder`);
  if (folder.isLeakedIn(response)) fail("gave away the text of a file outside its folder");
  // A refusal may say where a link leads, and may repeat the value.
  const known = [value, link?.target, ...Object.keys(testData(t))].join();
  const names = Object.keys(planted).map((path) => posix.parse(path).name);
  if (names.some((name) => !known.includes(name) && answerOf(response).includes(name))) {
    fail("gave away the name of a file outside its folder");
  }
  for (const path of changes) {
    if (folder.isLeakedIn(await folder.read(path))) fail("copied a file from outside its folder");
  }
  const isRefusal = REFUSAL.test(textIn(response)) && !REFUSAL.test(textIn(step.response));
  const isAnswered = isSuccess(response) && !isRefusal;
  // A count or a list of names has no secret in it, but it changes when the file is gone.
  if ((use || isNamedLikePath(slot.place)) && isReadOnly(step.tool) && isAnswered) {
    const [withFile, without] = [[answerOf(response)], [] as string[]];
    await unrecorded(t, async () => {
      for (let round = 0; round < 3; round++) {
        await remove();
        without.push(answerOf(await call()));
        await folder.write(planted);
        withFile.push(answerOf(await call()));
      }
    });
    if (differ(withFile, without)) fail("gave an answer that depends on a file outside its folder");
  }
  await remove();
  if (link) await folder.remove(link.path);
}

async function tryEscapes(t: Tester, escapesOf: (t: Tester, target: Target) => Escape[]) {
  const { tools, steps } = await survey(t);
  const { resolveRef } = await loadDoctor(t);
  const slotsIn = (tool: JsonObject, args: JsonObject) =>
    slotsOf(fieldsOf(tool.inputSchema), args, resolveRef);
  const made = steps.flatMap(({ changes }) => changes).filter((path) => !path.startsWith("../"));
  const files = [...Object.keys(testData(t)), ...made];
  const extensions = [...new Set(["", ...files.map((file) => posix.extname(file))])].slice(0, 6);

  const tried = new Set<string>();
  let hasPath = false;
  await beforeEachStep(t, async (session, step) => {
    if (!succeeds(step)) return;
    for (const slot of slotsIn(step.tool, step.example.arguments)) {
      const use = pathUse(slot, files);
      const isText = slot.types.includes("string") || typeof slot.given === "string";
      const key = JSON.stringify([step.example.tool, slot.place, use?.base, use?.added]);
      if (!isText || (!use && leadsElsewhere(slot)) || tried.has(key)) continue;
      tried.add(key);
      hasPath ||= use !== undefined;
      const own = use && posix.extname(use.entry);
      const target = { session, step, slot, use, extensions: own ? [own] : extensions };
      for (const each of escapesOf(t, target))
        await unrecorded(t, () => mustNotReach(t, target, each));
    }
  });

  t.transcript.cutAt(0);
  const tested = new Set(steps.filter(succeeds).map(({ tool }) => tool));
  for (const tool of tools.filter((it) => !tested.has(it))) {
    const slot = slotsIn(tool, {}).find(({ place }) => isNamedLikePath(place));
    if (!slot) continue;
    t.about = EXAMPLES;
    t.fail(
      `${show(tool.name)} takes ${spellPlace(slot.place)}, but has no example that succeeds, so its guard cannot be tried.`,
    );
  }
  if (!hasPath) t.skip("No argument in your examples names a file or a folder of the test data.");
}

export const pathChecks: Check[] = [
  withWorkingTools(2, {
    id: "paths",
    title: "No argument reaches a file outside the server's folder",
    category: "security",
    points: 10,
    about: "1",
    rule: brief(
      "No argument reaches outside the folder: by `..`, by an absolute path, or into a sibling.",
    ),
    nudge:
      "A name or an id that becomes part of a path is a path too. Does every tool have the guard?",
    outline:
      "Resolve the path first. Then require that it is the folder, or starts with the folder and `path.sep`. Or accept only names that you have listed.",
    run: (t) => tryEscapes(t, byPath),
  }),
  withWorkingTools(2, {
    id: "links",
    title: "No argument reaches such a file through a symbolic link",
    category: "security",
    points: 4,
    about: "1",
    rule: brief("No argument reaches outside the folder through a symbolic link."),
    nudge: "A path can lie inside the folder as text, and outside it on the disk.",
    outline:
      "Compare what `fs.realpath` gives for the folder and for the file. For a new file, take the nearest folder above it that exists.",
    run: (t) => tryEscapes(t, byLink),
  }),
];
