// Plays a web page. The foreign name is only ever a header: nothing is sent to it.

import { errorRule } from "../../findings.ts";
import { probe } from "../probe.ts";

const FOREIGN = "mcplab-doctor.invalid";

const originNotValidated = errorRule("origin-not-validated", "http", {
  says: "A foreign Origin gets 403.",
  link: "2025-11-25/basic/transports#security-warning",
});
const originComparedToHost = errorRule("origin-compared-to-host", "http", {
  says: "Origin is validated so that DNS rebinding fails.",
  link: "2025-11-25/basic/transports#security-warning",
});

export const ORIGIN_PROBES = [
  probe({
    sends: "a request from a foreign origin",
    transport: "http",
    stage: "invalid",
    async *run({ connection, version }) {
      const foreign = await connection.askCheaply({ headers: { origin: `http://${FOREIGN}` } });
      const status = foreign.http?.status ?? 0;
      if (status < 400) {
        const message =
          "A request from a foreign Origin was served, so any web page can use this server.";
        yield originNotValidated(message, foreign);
        return;
      }
      if (status !== 403 && version >= "2025-11-25") {
        yield originNotValidated(`A foreign Origin got the status ${status}, not 403.`, foreign);
      }

      // A certificate is for one name, so rebinding cannot reach a server behind TLS.
      const { protocol, port } = connection.http?.url ?? {};
      if (protocol !== "http:") return;
      const host = port ? `${FOREIGN}:${port}` : FOREIGN;
      const rebound = await connection.askCheaply({ headers: { host, origin: `http://${host}` } });
      if (!rebound.result) return;
      const message =
        "A foreign Origin is served if Host agrees with it, as it does after DNS rebinding. Compare with a fixed list.";
      yield originComparedToHost(message, rebound);
    },
  }),
];
