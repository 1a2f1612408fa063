// Plays a web page. The foreign name is only ever a header: nothing is sent to it.

import type { Probe } from "./probe.ts";

const FOREIGN = "mcplab-doctor.invalid";

export const ORIGIN_PROBES: Probe[] = [
  {
    sends: "a request from a foreign origin",
    only: ["http"],
    async run(v) {
      const foreign = await v.beat({ headers: { origin: `http://${FOREIGN}` } });
      const status = foreign.http?.status ?? 0;
      if (status < 400) {
        return v.report(
          "origin-not-validated",
          "A request from a foreign Origin was served, so any web page can use this server.",
          foreign,
        );
      }
      if (status !== 403 && v.speaks("2025-11-25")) {
        v.report(
          "origin-not-validated",
          `A foreign Origin got the status ${status}, not 403.`,
          foreign,
        );
      }

      // A certificate is for one name, so rebinding cannot reach a server behind TLS.
      const { protocol, port } = v.link.http?.url ?? {};
      if (protocol !== "http:") return;
      const host = port ? `${FOREIGN}:${port}` : FOREIGN;
      const rebound = await v.beat({ headers: { host, origin: `http://${host}` } });
      if (!rebound.result) return;
      const message =
        "A foreign Origin is served if Host agrees with it, as it does after DNS rebinding. Compare with a fixed list.";
      v.report("origin-compared-to-host", message, rebound);
    },
  },
];
