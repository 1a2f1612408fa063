export const CATEGORIES = [
  "lifecycle",
  "permission-gating",
  "error-codes",
  "list-changed",
  "wire-fidelity",
  "primitives",
  "transport",
  "security",
] as const;
export type Category = (typeof CATEGORIES)[number];

/** What a check enforces. Without a link, the lab's brief is the source. */
export interface Rule {
  says: string;
  url?: string;
}

/** `Tester` is what a later step of the grader hands to the check when it runs it. */
export interface Check<Tester = never> {
  /** Unique in its lab, and stable: saved results refer to it. */
  id: string;
  title: string;
  category: Category;
  points: number;
  rule: Rule;
  /** The hints. A student sees the nudge, then the rule, then the outline. */
  nudge: string;
  outline: string;
  /**
   * Where to look when it fails: a TODO's label ("A5"), with the function if the label has several
   * places ("A1 respond"). In a starter without labels, a file and a function ("desk.ts open"), or a
   * file and a line ("examples.json 12").
   */
  about?: string;
  /** It tries awkward cases. Such checks come last, and have at most 15% of a lab's points. */
  awkward?: boolean;
  /** In a lab with `awkwardValues`, this check still gets only ordinary ones. */
  ordinaryValues?: boolean;
  /** "TODO 2 in tools.ts". For a starter that works, and so has no throw to lead the student there. */
  task?: string;
  /** The starter already does this, so it scores only once some other check passes. */
  keeps?: boolean;
  /** Runs first, wherever it is listed, so that its waiting overlaps the loading of packages. */
  early?: boolean;
  run(tester: Tester): Promise<void>;
}

export interface LabDefinition<Tester = never> {
  title: string;
  /** What the student builds, in one line. */
  summary: string;
  revision: "2025-11-25" | "2026-07-28" | "both";
  minutes: number;
  /** Ids of the labs whose code this one imports. Their own needs are implied. */
  needs?: string[];
  /** Never graded on the reference for the labs that it needs. */
  ownCodeOnly?: boolean;
  /** Packages that its code may import, beside those of the labs that it needs. */
  packages?: string[];
  /** Name to main file, relative to the lab, of each process that a check may start. */
  programs?: Record<string, string>;
  /**
   * What `mcplab run` starts. `http` says that it understands `--http PORT`. `server` says that it
   * is a stdio server, which `config` and `inspect` list under this name. If the server is
   * another file than `main`, that is `serverMain`. It is started with `serverArgs`.
   */
  run?: {
    main: string;
    http?: boolean;
    server?: string;
    serverMain?: string;
    serverArgs?: string[];
  };
  /** Its checks can grade any stdio server, given with `check --command`. */
  takesCommand?: boolean;
  /**
   * The student designs the work, and the reference is only an example. No file of it ever stands
   * in for the student's, and a copy of it is flagged.
   */
  ownDesign?: boolean;
  /** Ids of wire rules that do not apply. "all" drops the wire-rules check. */
  waive?: string[] | "all";
  /**
   * Every check also runs with awkward names and texts, and with its arguments frozen. What fails
   * only then is charged once, in a check that the grader adds.
   */
  awkwardValues?: boolean;
  /** Multiplies the time after which a check counts as hung. */
  patience?: number;
  /** A check may take twice the usual time, as long as the code keeps answering. */
  longChecks?: boolean;
  /** Every second check runs in a second process, at the same time. It pays from a second of checks. */
  twoProcesses?: boolean;
  checks: Check<Tester>[];
}

export interface LabName {
  /** "server" */
  id: string;
  /** "02-server" */
  folder: string;
}

export interface Lab<Tester = never> extends LabDefinition<Tester>, LabName {
  /** Every lab that it needs, directly or not, in course order. */
  earlier: Lab<Tester>[];
}
