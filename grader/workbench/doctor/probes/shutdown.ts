import type { Probe } from "./probe.ts";

/** Closes stdin right behind a request. */
export const shutdown: Probe = {
  sends: "the end of its input",
  only: ["stdio"],
  async run(v) {
    const { chart, stdio, wire } = v.link;
    if (!stdio || stdio.exit) return;
    const method = v.items.tools ? "tools/list" : v.link.heartbeat;
    const [id, start] = [v.link.freshId(), chart.position];
    await v.link.post(v.link.compose(method, {}, id).text);
    chart.note("stdin is closed");
    const hasExited = await v.link.guard(stdio.hangUp());
    const exchange = chart.since(start);
    if (!hasExited) {
      const message =
        "The server outlives its stdin, so orphans pile up. Release its timers and sockets at the end of input.";
      v.report("no-exit-on-eof", message, { exchange });
    } else if (wire.all({ id, method: undefined }).length === 0) {
      v.report(
        "exit-before-replies",
        "At the end of its input, the server exited with a request still unanswered.",
        { exchange },
      );
    }
  },
};
