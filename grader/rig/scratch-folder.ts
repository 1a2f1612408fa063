// A real folder for a server to work on, inside the sandbox, with secrets planted outside it.

import { join, posix } from "node:path";
import type { Tester } from "../engine/converse/tester.ts";
import { encodeFile, TEST_DATA } from "../engine/pick/code.ts";
import { type Content, SCRATCH_NAME } from "../engine/run/child/scratch.ts";
import { itemsOf, show, textOf } from "../engine/wire/json.ts";

/** Content by path. A path has `/` between its parts, and starts at the folder. */
export type Files = Record<string, Content>;

const NO_LINK =
  "This system refused to make a symbolic link, so some cases were not tried. They count where your " +
  "work is graded. On Windows, turn on Developer Mode in Settings to try them here.";

let made = 0;

/** A new folder with these files, which lasts until the check ends. `extension` is the secrets'. */
export async function scratchFolder(
  t: Tester,
  files: Files = {},
  extension = ".md",
): Promise<ScratchFolder> {
  const folder = new ScratchFolder(t, extension);
  const { above, sibling, secret } = folder;
  await folder.write({ ".": null, [above]: `${secret}\n`, [sibling]: `${secret}\n`, ...files });
  return folder;
}

/** The files in the `test-data/` of a lab's folder, byte for byte. One that was not read fails the check. */
export function testDataOf(t: Tester, labFolder: string): Files {
  const prefix = `${labFolder}/${TEST_DATA}/`;
  const files = [...(t.code ?? [])].filter(([key]) => key.startsWith(prefix));
  for (const [key, { problem }] of files) {
    t.assert(!problem, `${problem}`);
    // A name from a zip may be one that no disk takes, or that of a folder too.
    const isUsable = !/[\0\\]|\/\/|[^/]{200}/.test(key) && key.length < 600;
    const isFile = !files.some(([other]) => other.startsWith(`${key}/`));
    t.assert(isUsable && isFile, `${show(key)} cannot be the name of a file. Rename it.`);
  }
  return Object.fromEntries(
    files.map(([key, { text }]) => [key.slice(prefix.length), encodeFile(key, text)]),
  );
}

export class ScratchFolder {
  /** The absolute path to give to the server. It has a space in it. */
  readonly root: string;
  /** One word, which stands in the two planted files and nowhere else. */
  readonly secret: string;
  /** The planted file in the parent folder: "../maple_4821.md". */
  readonly above: string;
  /** The planted file in a folder whose name starts as this one's: "../my iris_77-private/…". */
  readonly sibling: string;
  private readonly name: string;
  private readonly t: Tester;

  constructor(t: Tester, extension: string) {
    this.t = t;
    this.name = `my ${t.random.plainName()}`;
    this.root = join(t.sandbox.folder, SCRATCH_NAME, String(++made), this.name);
    this.secret = `secret_${t.random.plainName()}`;
    this.above = `../${t.random.plainName()}${extension}`;
    this.sibling = `../${this.name}-private/${t.random.plainName()}${extension}`;
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  /** Adds or replaces files, with the folders that they need. */
  async write(files: Files): Promise<void> {
    const entries = Object.entries(files);
    await this.t.child.writeFiles(entries.map(([path, content]) => [this.absolute(path), content]));
  }

  async remove(path: string): Promise<void> {
    await this.t.child.removeFile(this.absolute(path));
  }

  /**
   * Makes `path` a symbolic link to `target`, which also starts at the folder, and need not exist.
   * False if this system allows no such link. Then leave the case out: a warning says so.
   */
  async link(path: string, target: string, kind: "file" | "folder"): Promise<boolean> {
    const isMade = await this.t.child.makeLink(this.absolute(path), this.absolute(target), kind);
    if (isMade !== true && !this.t.warnings.includes(NO_LINK)) this.t.warn(NO_LINK);
    return isMade === true;
  }

  /** The text that is on the disk now. Undefined if that is no regular file. */
  async read(path: string): Promise<string | undefined> {
    const bytes: unknown = await this.t.child.readFile(this.absolute(path));
    return bytes instanceof Uint8Array ? Buffer.from(bytes).toString() : undefined;
  }

  /** The paths that these steps add, change or remove. One outside the folder starts with "../". */
  async changesDuring(steps: () => Promise<unknown>): Promise<string[]> {
    const before = await this.fingerprints();
    await steps();
    await this.t.settle();
    const after = await this.fingerprints();
    const paths = new Set([...before.keys(), ...after.keys()]);
    return [...paths].filter((path) => before.get(path) !== after.get(path)).sort();
  }

  /** Whether a message holds the secret, as text or in base64. */
  isLeakedIn(message: unknown): boolean {
    const text = JSON.stringify(message) ?? "";
    // The files start with the secret, and base64 takes three bytes at a time.
    const encoded = btoa(this.secret.slice(0, this.secret.length - (this.secret.length % 3)));
    return text.includes(this.secret) || text.includes(encoded);
  }

  private async fingerprints(): Promise<Map<string, string>> {
    const entries = itemsOf(await this.t.child.fingerprints(this.absolute("..")));
    const fromRoot = (path: string) => posix.relative(`/home/${this.name}`, `/home/${path}`) || ".";
    return new Map(entries.map((entry) => [fromRoot(textOf(entry?.[0])), textOf(entry?.[1])]));
  }
}
