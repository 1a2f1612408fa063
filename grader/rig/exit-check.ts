import { setTimeout as sleep } from "node:timers/promises";
import { startProgram } from "../engine/converse/program.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Check } from "../engine/course/lab.ts";
import { brief } from "../engine/course/rules.ts";
import { loadFactor } from "../engine/run/watchdog.ts";
import { someEra } from "./eras.ts";
import { type OpenedServer, openServer } from "./opened-server.ts";

/** A command may have a launcher or a container to shut down too. */
const GRACE_MS = { own: 1500, command: 5000 };

/** Starts the server as a real process, lets `use` work with it, and then ends its input. */
export function exitCheck(
  about: string,
  use: (t: Tester, server: OpenedServer) => Promise<unknown>,
): Check<Tester> {
  return {
    id: "exits",
    title: "The server exits at the end of its input",
    category: "transport",
    points: 1,
    about,
    early: true,
    ordinaryValues: true,
    rule: brief("The server exits promptly when its input ends."),
    nudge: "A host stops a stdio server by closing its stdin. What keeps your process alive then?",
    outline:
      "Node exits once nothing is left to wait for. Remove any timer or open socket, or `unref()` it.",
    async run(t) {
      const program = await startProgram(t, t.command ?? "main");
      t.cleanUp(program.end);
      await use(t, await openServer(t, program.wire, await someEra(t)));
      t.note("The client closes the server's stdin.");
      await program.end();
      // Not left to the check's own time limit, which would report a loop and stop the lab.
      const grace = GRACE_MS[t.command ? "command" : "own"] * loadFactor();
      await Promise.race([program.exited(), sleep(grace, undefined, { ref: false })]);
      t.assert(
        program.exit,
        "Your server is still running after its input has ended, so a host has to kill it. " +
          "Does a timer, a thread or an open socket keep it alive?",
      );
    },
  };
}
