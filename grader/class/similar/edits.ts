// A closer look than fingerprints give, for code that is short or that is nearly the reference.

import type { Code } from "../../engine/pick/code.ts";
import { hashOf } from "../../engine/pick/fingerprint.ts";
import {
  type Fingerprint,
  type Fingerprinter,
  runHashes,
  type Token,
} from "../../engine/pick/likeness.ts";

/** Tokens in a run. Every run counts and literals are kept, so that one changed token shows. */
const RUN = 6;

/** For one lab. */
export class EditReader {
  private readonly fingerprinter: Fingerprinter;
  private readonly givenFiles: ReadonlySet<string>;
  private readonly givenRuns: ReadonlySet<number>;
  private readonly referenceRuns: ReadonlySet<number>;

  constructor(fingerprinter: Fingerprinter, skeleton: Code, reference: Code) {
    this.fingerprinter = fingerprinter;
    this.givenFiles = new Set(this.fileHashes(skeleton));
    this.givenRuns = hashesOf(this.allRuns(skeleton));
    this.referenceRuns = hashesOf(this.allRuns(reference));
  }

  /** Equal for code that differs only in comments, layout and file names. Absent if it is all given. */
  textOf(code: Code): number | undefined {
    const own = this.fileHashes(code).filter((hash) => !this.givenFiles.has(hash));
    return own.length > 0 ? Number.parseInt(hashOf(own.sort()).slice(0, 13), 16) : undefined;
  }

  /** `runs` are those that the skeleton lacks. `edits` are those that the reference lacks too. */
  read(code: Code): { runs: Fingerprint[]; edits: Fingerprint[] } {
    const runs = this.allRuns(code).filter(({ hash }) => !this.givenRuns.has(hash));
    return { runs, edits: runs.filter(({ hash }) => !this.referenceRuns.has(hash)) };
  }

  private fileHashes(code: Code): string[] {
    const files = this.fingerprinter.tokensIn(code).filter(([, tokens]) => tokens.length > 0);
    return files.map(([, tokens]) => hashOf(tokens.map(({ text }) => text)));
  }

  private allRuns(code: Code): Fingerprint[] {
    const withoutName = (token: Token) =>
      token.shape === "name" ? { ...token, text: token.shape } : token;
    return this.fingerprinter.tokensIn(code).flatMap(([file, tokens]) =>
      runHashes(tokens.map(withoutName), "text", RUN).map((hash, at) => ({
        hash,
        file,
        firstLine: tokens[at]?.line ?? 1,
        lastLine: tokens[at + RUN - 1]?.line ?? 1,
      })),
    );
  }
}

export function hashesOf(prints: Fingerprint[]): Set<number> {
  return new Set(prints.map(({ hash }) => hash));
}
