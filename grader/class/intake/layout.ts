// What the kit's labs look like, for recognising a student's files wherever they lie.

import { posix } from "node:path";
import { type Code, folderOf } from "../../engine/pick/code.ts";
import { FIRST_HANDOUT } from "./first-handout.ts";
import { handoutHash } from "./handout.ts";

/** What an LMS, a browser or a file manager adds to a name that it has seen before. */
const COPY_MARK = /(-\d+| ?\(\d+\)| \d+| (- )?copy( \d+)?)+$/i;

/** The share of a skeleton's lines that a copy of it still has. */
const LIKENESS = 2 / 3;

/** The lines that filling in a skeleton leaves alone, without those that any file has. */
function codeLines(text: string): string[] {
  const lines = text.split("\n").map((line) => line.replace(/[\s;]/g, ""));
  return lines.filter((line) => /\w/.test(line) && !/^(\/[/*]|\*|import|throw)/.test(line));
}

/** "server-1.ts" was "server.ts". */
export function originalName(file: string): string {
  const { name, ext } = posix.parse(file);
  return name.slice(0, -40) + name.slice(-40).replace(COPY_MARK, "") + ext;
}

export class Layout {
  readonly skeleton: Code;
  /** The hashes of the files in every handout that is known, this kit's included. */
  readonly handedOut: Set<string>;
  private readonly folders: Set<string>;
  private readonly keysByName = new Map<string, string[]>();
  private readonly toEdit: Set<string>;

  constructor(skeleton: Code, reference: Code, handedOut: string[] = []) {
    const keys = [...skeleton.keys()];
    this.skeleton = skeleton;
    const present = [...skeleton.values()].map(({ text }) => handoutHash(text));
    this.handedOut = new Set([...FIRST_HANDOUT, ...handedOut, ...present]);
    this.folders = new Set(keys.map(folderOf));
    this.toEdit = new Set(keys.filter((k) => skeleton.get(k)?.text !== reference.get(k)?.text));
    for (const key of keys) {
      const name = posix.basename(key).toLowerCase();
      this.keysByName.set(name, [...(this.keysByName.get(name) ?? []), key]);
    }
  }

  /** The lab's folder that a folder of this name stands for. */
  labFolder(name: string): string | undefined {
    const spellings = [name.toLowerCase(), originalName(name).toLowerCase()];
    return spellings.find((spelling) => this.folders.has(spelling));
  }

  /** The kit's files that go by this name. One that students edit hides the given ones. */
  named(file: string, folder?: string): string[] {
    const keys = (this.keysByName.get(originalName(file).toLowerCase()) ?? []).filter(
      (key) => folder === undefined || folderOf(key) === folder,
    );
    const toEdit = keys.filter((key) => this.toEdit.has(key));
    return toEdit.length > 0 ? toEdit : keys;
  }

  /** The files for students of which this text could be a filled-in copy, whatever its name. */
  resembled(text: string): string[] {
    const lines = new Set(codeLines(text));
    return [...this.toEdit].filter((key) => {
      const given = codeLines(this.skeleton.get(key)?.text ?? "");
      return given.filter((line) => lines.has(line)).length > given.length * LIKENESS;
    });
  }

  /** `inLock` are the hashes of the student's own handout. */
  isUntouched(key: string, text: string | null, inLock: string[] = []): boolean {
    if (text === null || !this.skeleton.has(key)) return false;
    const hash = handoutHash(text);
    return this.handedOut.has(hash) || inLock.includes(hash);
  }

  /** True for a file of the kit that students are not asked to edit. */
  isGiven(key: string): boolean {
    return this.skeleton.has(key) && !this.toEdit.has(key);
  }

  isForStudents(key: string): boolean {
    return this.toEdit.has(key);
  }
}
