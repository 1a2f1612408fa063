// The student's package folder as it is on the day of a release: built, and with secrets in it.

import { posix } from "node:path";
import {
  clip,
  type Files,
  isObject,
  type JsonObject,
  parseJson,
  type Random,
  type ScratchFolder,
  scratchFolder,
  type Tester,
} from "../../../../grader/author.ts";

export const BUILT = "dist/cli.js";

const MAX_JSON_LENGTH = 20_000;
const IN_PACKAGE = /^\d+-ship\/package\/(.+)$/;
/** npm would install what these name. */
const LOCK_FILE = /(package-lock|npm-shrinkwrap)\.json$/i;
const SOURCE_OR_TEST = /^(src|test|scripts)\/.*\.ts$/;

export function studentsFiles(t: Tester): Map<string, string> {
  const files = [...(t.code ?? [])].flatMap(([key, { text, problem }]): [string, string][] => {
    const path = IN_PACKAGE.exec(key)?.[1];
    return path && !problem && !LOCK_FILE.test(path) ? [[path, text]] : [];
  });
  return new Map(files);
}

/** One of the package's JSON files. A failure points at it. */
export function readJson(t: Tester, name: string): JsonObject {
  const text = studentsFiles(t).get(name);
  const isRead = text !== undefined && text.length <= MAX_JSON_LENGTH;
  const value = isRead ? parseJson(text) : undefined;
  if (isObject(value)) return value;
  t.about = `package/${name}`;
  if (!isRead) return t.fail(`${name} is missing, or has over ${MAX_JSON_LENGTH} characters.`);
  try {
    JSON.parse(text);
  } catch (error) {
    t.fail(`${name} is not JSON. ${clip(String(error), 200)}`);
  }
  return t.fail(`${name} should hold one JSON object, saved as UTF-8.`);
}

function plantedFiles(random: Random): { secret: string; paths: string[] } {
  const name = () => random.plainName();
  const unknown = [
    `${name()}.json`,
    `${name()}.js`,
    `${name()}/notes.txt`,
    `data/${name()}.json`,
    `data/${name()}.pem`,
  ];
  return { secret: `secret_${name()}`, paths: [".env", "secrets.json", ...unknown] };
}

/** `changes` take the place of the student's files. All go `into` this folder of the result. */
export async function builtProject(
  t: Tester,
  changes: Files = {},
  into = "",
): Promise<ScratchFolder> {
  const { secret, paths } = t.shared(plantedFiles);
  const planted = paths.map((path) => [
    path,
    path === ".env" ? `TICKET_KEY=${secret}\n` : JSON.stringify({ TICKET_KEY: secret }),
  ]);
  const files = Object.fromEntries([...studentsFiles(t), ...planted]);
  const all: Files = { ...files, [BUILT]: await builtProgram(t), ...changes };
  const placed = Object.entries(all).map(([path, content]) => [posix.join(into, path), content]);
  return scratchFolder(t, Object.fromEntries(placed));
}

/** What `npm run build` makes, except that it loads the SDK from the grader's ready-made copy. */
export async function builtProgram(t: Tester): Promise<string> {
  const path = t.programPath("main");
  const bytes: unknown = await t.child.readFile(path);
  if (!(bytes instanceof Buffer)) return t.fail("Your code removed the grader's build of it.");
  const packages = JSON.stringify(path.replace(/main\.mjs$/, "packages.cjs"));
  return String(bytes).replaceAll('require("./packages.cjs")', () => `require(${packages})`);
}

/** `what` names the archive: "The package". `contents` are its files, where those are known. */
export function mustHoldOnlyWhatRuns(
  t: Tester,
  what: string,
  paths: string[],
  contents?: Map<string, Buffer>,
): void {
  const planted = t.shared(plantedFiles);
  const list = (some: string[]) => clip(some.join(", "), 200);
  t.note(`${what} holds ${list(paths)}`);
  t.assert(paths.includes(BUILT), `${what} lacks ${BUILT}, which is the server.`);
  const leaked = paths.filter(
    (path) => planted.paths.includes(path) || contents?.get(path)?.includes(planted.secret),
  );
  t.assert(
    leaked.length === 0,
    `${what} holds ${list(leaked)}, where the grader planted a secret. Whoever downloads it can read that.`,
  );
  const sources = paths.filter((path) => SOURCE_OR_TEST.test(path));
  t.assert(sources.length === 0, `${what} holds ${list(sources)}, which no host runs.`);
}

/** Slow work that is done once in each sandbox. If it fails, so does each check that needs it. */
export function once<T>(about: string, work: (t: Tester) => Promise<T>): (t: Tester) => Promise<T> {
  const results = () => new Map<unknown, { value: T } | { failure: string }>();
  return async (t) => {
    const [known, before] = [t.shared(results), t.about];
    t.about = about;
    const result = known.get(t.sandbox) ?? {
      value: await work(t).catch((error: Error) => {
        known.set(t.sandbox, { failure: error.message });
        throw error;
      }),
    };
    if ("failure" in result) return t.fail(result.failure);
    known.set(t.sandbox, result);
    t.about = before;
    return result.value;
  };
}
