// Closes stdin right behind a request.

import { warningRule } from "../../findings.ts";
import { probe } from "../probe.ts";
import { spell } from "../values.ts";
import { tools } from "./lists.ts";
import { secondInitialize } from "./versions.ts";

const noExitOnEof = warningRule("no-exit-on-eof", "stdio", {
  says: "A server exits soon after its stdin closes.",
  link: "2026-07-28/basic/transports/stdio#shutdown",
});
const exitBeforeReplies = warningRule("exit-before-replies", "stdio", {
  says: "Closing stdin asks for a graceful end, so running requests may finish.",
  link: "2025-11-25/basic/lifecycle#shutdown",
});

export const SHUTDOWN_PROBES = [
  probe({
    sends: "the end of its input",
    transport: "stdio",
    stage: "end",
    needs: { tools },
    after: [secondInitialize],
    async *run({ connection, tools }) {
      const { log, stdio, wire } = connection;
      if (!stdio || stdio.exit) return;
      const start = log.position;
      const id = wire.send(tools ? "tools/list" : connection.cheapMethod, {}, connection.freshId());
      log.note("stdin is closed");
      const hasExited = await connection.whileOpen(stdio.closeStdin());
      const exchange = log.since(start);
      if (!hasExited) {
        const message =
          "The server outlives its stdin, so orphans pile up. Release its timers and sockets at the end of input.";
        yield noExitOnEof(message, { exchange });
      } else if (!wire.heard.some((it) => it.method === undefined && spell(it.id) === String(id))) {
        const message =
          "At the end of its input, the server exited with a request still unanswered.";
        yield exitBeforeReplies(message, { exchange });
      }
    },
  }),
];
