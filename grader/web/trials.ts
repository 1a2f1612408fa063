import { loadLab } from "../engine/course/catalogue.ts";
import { codeOf } from "../engine/pick/code.ts";
import { codeHash } from "../engine/pick/fingerprint.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { labServer } from "../workbench/lab-command.ts";
import { Trial } from "./trial.ts";

/** The trial of each lab whose server has been started from the page. */
export class Trials {
  /** By lab, with a hash of the code that it runs. */
  private readonly running = new Map<string, { trial: Trial; code: string }>();

  /** A new one if the lab's code has changed. */
  async of(id: string, restarts: boolean): Promise<Trial> {
    const [lab, { target }] = [await loadLab(id), await labServer(id, { namesTodos: true })];
    const code = codeHash(codeOf(workspaceCode(), [...lab.earlier, lab]));
    const old = this.running.get(id);
    if (old?.code === code && !restarts) return old.trial;
    const trial = new Trial(target);
    this.running.set(id, { trial, code });
    await old?.trial.close();
    return trial;
  }

  withView(viewId: string): Trial | undefined {
    return [...this.running.values()].find(({ trial }) => trial.view?.id === viewId)?.trial;
  }
}
