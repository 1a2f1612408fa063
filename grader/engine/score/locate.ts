// Says where in the student's own code to look for the cause of a failure.

import type { Position } from "../build/positions.ts";
import type { Outcome } from "../converse/perform.ts";
import { isLabFolder } from "../course/catalogue.ts";
import type { Lab } from "../course/lab.ts";
import { displayPath } from "../course/paths.ts";
import { compareLabels } from "../course/regions.ts";
import { type Code, folderOf } from "../pick/code.ts";
import { Outline } from "../pick/outline.ts";
import { skeletonOf } from "../pick/sources.ts";

export interface Place {
  /** "labs/02-server/session.ts:39" */
  location: string;
  /** "handle (TODO A1)" */
  within?: string;
}

interface TodoPosition extends Position {
  label: string;
  within?: string;
}

/** Does no work until there is a failure. */
export class Locator {
  private readonly lab: Lab;
  private readonly code: Code;
  private known?: { skeleton: Code; todos: TodoPosition[] };

  constructor(lab: Lab, code: Code) {
    this.lab = lab;
    this.code = code;
  }

  /** The student's own frame on the stack if there is one, or else the TODO that the check is about. */
  readonly ofFailure = ({
    frames = [],
    todo,
    isLoop,
    about,
    location,
  }: Outcome): Place | undefined => {
    if (location) return { location };
    const own = todo ? frames : frames.filter(({ key }) => this.isOwn(key));
    const position = (isLoop && this.loopIn(own)) || own[0];
    return position ? this.describe(position) : this.ofTodo(about);
  };

  /** The likeliest place in a file that is known to hold the cause. */
  inFile(key: string, about = ""): Place | undefined {
    const [wanted = ""] = about.split(" ");
    const todos = this.todos.filter((todo) => todo.key === key);
    const before = todos.findLast(({ label }) => compareLabels(label, wanted) <= 0);
    return this.describe(before ?? todos[0] ?? { key, line: 1 });
  }

  private ofTodo(about = ""): Place | undefined {
    const [label, name] = about.split(" ");
    const key = `${this.lab.folder}/${label}`;
    if (label?.includes(".")) {
      const line = Number(name) || this.outline(key).lineOf(name ?? "");
      return this.describe({ key, line: line ?? 1 });
    }
    const todo = this.todos.find((it) => it.label === label && (!name || it.within === name));
    return todo && this.describe(todo);
  }

  /** Where in a loop the code was stopped is chance, so this is the loop's first line. */
  private loopIn(frames: Position[]): Position | undefined {
    const loops = frames.flatMap(({ key, line }) => {
      const loop = this.outline(key).loopAt(line);
      return loop ? { key, ...loop } : [];
    });
    return loops.find(({ isCounted }) => !isCounted) ?? loops[0];
  }

  /** Not a given file, and in another lab only where that lab's bugs count here too. */
  private isOwn(key: string): boolean {
    const folder = folderOf(key);
    if (folder !== this.lab.folder) return !isLabFolder(folder) || this.lab.ownCodeOnly === true;
    const isGiven =
      this.learn().skeleton.get(key)?.text === this.code.get(key)?.text.replaceAll("\r\n", "\n");
    return !isGiven || this.todos.some((todo) => todo.key === key);
  }

  private describe({ key, line }: Position): Place | undefined {
    const file = this.code.get(key);
    if (!file) return undefined;
    const above = this.todos
      .filter((todo) => todo.key === key && todo.line <= line)
      .sort((a, b) => a.line - b.line)
      .at(-1);
    const name = above?.line === line ? above.within : this.outline(key).functionAt(line);
    const label = above && above.within === name && `TODO ${above.label}`;
    const within = name && label ? `${name} (${label})` : name || label || undefined;
    return { location: `${displayPath(file.path)}:${line}`, within };
  }

  private outline(key: string): Outline {
    return new Outline(this.code.get(key)?.text ?? "");
  }

  /** In the order of their labels. */
  private get todos(): TodoPosition[] {
    return this.learn().todos;
  }

  private learn(): NonNullable<Locator["known"]> {
    if (this.known) return this.known;
    const skeleton = skeletonOf(this.lab);
    const todos = [...skeleton].flatMap(([key, { text }]) => {
      const given = new Outline(text).todos();
      const outline = given.length > 0 ? this.outline(key) : undefined;
      const kept = outline?.todos() ?? [];
      // A student may have deleted the comment. Then its function has to do.
      return given.map(({ label, within = "" }) => {
        const own = kept.find((it) => it.label === label && it.within === (within || undefined));
        return {
          key,
          label,
          within: within || undefined,
          line: own?.line ?? outline?.lineOf(within) ?? 1,
        };
      });
    });
    this.known = { skeleton, todos: todos.sort((a, b) => compareLabels(a.label, b.label)) };
    return this.known;
  }
}
