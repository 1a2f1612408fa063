// Runs the probes of one era. If one of them kills the server, the rest get a new process.

import { type Json, META, VERSIONS } from "../../engine/wire/json.ts";
import { type Exam, isCrash, reportEnd } from "./exam.ts";
import { finishHandshake, initialize } from "./handshake.ts";
import type { Link, Reply } from "./link.ts";
import { PROBES } from "./probes/all.ts";
import { claimsOf } from "./probes/lists.ts";
import { type Probe, Visit } from "./probes/probe.ts";

const MAX_RESTARTS = 3;

/** `greeting` is the reply to initialize or server/discover. */
export async function visit(exam: Exam, link: Link, greeting: Reply): Promise<void> {
  const { era } = link.chart;
  const said: Json = greeting.result;
  const surface = {
    protocolVersion: era === "modern" ? VERSIONS.modern : String(said.protocolVersion),
    serverInfo: era === "modern" ? said._meta?.[META.serverInfo] : said.serverInfo,
    claims: claimsOf(said.capabilities),
    lists: {},
  };
  exam.surfaces.push(surface);
  const v = new Visit(exam, link, greeting, surface);
  const transport = link.http ? "http" : "stdio";
  const applies = ({ only = [] }: Probe) => only.every((it) => it === era || it === transport);

  let restarts = 0;
  for (const probe of [SETTLE_IN, ...PROBES.filter(applies)]) {
    const start = v.link.chart.position;
    try {
      await probe.run(v);
    } catch (error) {
      const exchange = probe.crash ? v.link.chart.since(start) : undefined;
      reportEnd(v.link, error, probe.crash ?? "crash", `on ${probe.sends}`, exchange);
      const isWorthIt = isCrash(error) && probe !== SETTLE_IN && restarts++ < MAX_RESTARTS;
      if (!isWorthIt || !(await reopen(v))) {
        exam.notes.add(
          `The examination in ${surface.protocolVersion} ended early, at ${probe.sends}.`,
        );
        return;
      }
    }
  }
}

const SETTLE_IN: Probe = {
  sends: "the end of the handshake",
  async run({ link, era }) {
    if (era === "legacy") await finishHandshake(link);
    else link.heartbeats = ["server/discover"];
  },
};

async function reopen(v: Visit): Promise<boolean> {
  v.link = await v.exam.connect(v.era);
  try {
    const { result } = await (v.era === "legacy"
      ? initialize(v.link)
      : v.link.ask("server/discover"));
    if (result) await SETTLE_IN.run(v);
    return Boolean(result);
  } catch {
    return false;
  }
}
