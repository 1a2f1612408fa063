import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import { type Connection, transportsOver } from "../../../grader/rig/harness/sdk-transport.ts";
import "../../../grader/rig/harness/no-fetch.ts";
import { Fleet } from "../host-fleet.ts";
import { completeLine } from "../host-input.ts";
import { ChatHost } from "../host-loop.ts";
import { Toolbox } from "../host-toolbox.ts";
import type { Model } from "../model.ts";
import type { Consent } from "../servers.ts";

export { resultParts } from "../host-parts.ts";

export function createFleet(report: (server: string, reason: string) => void) {
  const { clock, advance } = fakeClock();
  const fleet = new Fleet(report, (ms) => new Promise((wake) => clock.after(ms, wake)));
  function toolbox(consent: Consent) {
    const made = new Toolbox(fleet, consent);
    return { offer: made.offer.bind(made), run: made.run.bind(made) };
  }
  return {
    advance,
    connect: (connections: Record<string, Connection>) =>
      fleet.connect(transportsOver(connections)),
    close: () => fleet.close(),
    tools: (): Promise<unknown[]> => fleet.tools(),
    callTool: (server: string, name: string): Promise<unknown> =>
      fleet.client(server).callTool(name),
    complete: (line: string) => completeLine(fleet, line),
    toolbox,
    /** Its consent throws this at once. Only an Error could cross from the grader. */
    toolboxThatThrows: (reason: string) =>
      toolbox(() => {
        throw reason;
      }),
    host(model: Model, consent: Consent, maxRounds?: number) {
      const host = new ChatHost(fleet, model, consent, maxRounds);
      return { send: host.send.bind(host) };
    },
  };
}
