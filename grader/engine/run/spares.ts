import { handled } from "./channel.ts";
import type { Sandbox } from "./sandbox.ts";

/** Sandboxes that are started before they are needed, since starting Node is most of a run. */
export class SpareSandboxes {
  private readonly spares: Promise<Sandbox>[] = [];
  private readonly open: () => Promise<Sandbox>;

  constructor(open: () => Promise<Sandbox>) {
    this.open = open;
  }

  fill(count: number): void {
    while (this.spares.length < count) this.spares.push(handled(this.open()));
  }

  readonly take = async (): Promise<Sandbox> => {
    const spare = await this.spares.shift();
    return spare?.alive ? spare : this.open();
  };

  close(): void {
    for (const spare of this.spares.splice(0)) handled(spare.then((sandbox) => sandbox.close()));
  }
}
