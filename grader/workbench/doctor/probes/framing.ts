// A pipe keeps no borders between writes. Only the newline ends a message.

import { setTimeout as pause } from "node:timers/promises";
import { GRACE_MS, within } from "../../connect/waiting.ts";
import { errorRule } from "../../findings.ts";
import { type Probe, probe } from "../probe.ts";

/** Long enough for a server to read one piece before the next comes. */
const PAUSE_MS = 20;
/** Over the 64 kB at which pipes and the line readers of Go and asyncio stop. */
const LONG_TEXT = "a".repeat(70_000);

const framing = errorRule("framing", "stdio", {
  says: "A message is one line, however long it is and however it arrives.",
  link: "2025-11-25/basic/transports#stdio",
});

/** Sends a request for each of `params`, in the pieces that `cut` makes of their lines. */
function framingProbe(sends: string, params: object[], cut: (lines: string) => string[]): Probe {
  return probe({
    sends,
    crash: framing,
    transport: "stdio",
    stage: "unusual",
    async *run({ connection }) {
      // Other probes report a server that changes ids, or does not answer even a plain line.
      const plain = await connection.askCheaply({ trivial: true });
      if (typeof plain.response?.id !== "number") return;
      const { log, wire, stdio, cheapMethod } = connection;
      const [start, heard] = [log.position, wire.heard.length];
      const requests = params.map((each) => wire.compose(cheapMethod, each, connection.freshId()));
      const answers = connection.whileOpen(
        Promise.all(requests.map(({ id }) => wire.responseTo(id, cheapMethod))),
      );
      const lines = requests.map((request) => JSON.stringify(request));
      for (const line of lines) wire.sent(line);
      for (const [index, piece] of cut(`${lines.join("\n")}\n`).entries()) {
        if (index > 0) await pause(PAUSE_MS);
        stdio?.write(piece);
      }
      if (await within(GRACE_MS, answers)) return;
      const exchange = log.since(start);
      await connection.catchUp();
      if (await within(GRACE_MS, answers)) return;
      const message = `The server did not answer ${sends}. Keep what it reads in a buffer, and cut that at each newline.`;
      yield framing(message, { exchange, explains: connection.strayResponses(heard) });
    },
  });
}

export const FRAMING_PROBES = [
  framingProbe("two requests in one write", [{}, {}], (lines) => [lines]),
  framingProbe("a request in two writes", [{}], (line) => [line.slice(0, 20), line.slice(20)]),
  framingProbe("a request of 70 kB", [{ _meta: { "com.example/note": LONG_TEXT } }], (line) => [
    line,
  ]),
];
