// How a server answers a version other than its own.

import { initializeParams, modernMeta } from "../../../engine/converse/wire.ts";
import { type Json, META, show, VERSIONS } from "../../../engine/wire/json.ts";
import { isCrash } from "../exam.ts";
import { initialize } from "../handshake.ts";
import { outcome, type Reply } from "../link.ts";
import type { Probe, Visit } from "./probe.ts";

const UNKNOWN = "1999-01-01";
const OLDER = "2025-06-18";

/**
 * Starting a process is slow, and most servers take initialize again. Nothing says that they must,
 * so a wrong answer here proves nothing. A right one saves a start.
 */
export const reinitialize: Probe = {
  sends: "a second initialize",
  only: ["legacy", "stdio"],
  async run(v) {
    const agreed = v.surface.protocolVersion;
    const expected = { [UNKNOWN]: agreed, [OLDER]: OLDER };
    const { violations } = v.link.chart;
    const earlier = violations.length;
    try {
      for (const [asked, answer] of Object.entries(expected)) {
        const { result } = await v.link.ask("initialize", initializeParams({}, asked), {
          trivial: true,
        });
        if (result?.protocolVersion !== answer) return;
      }
      v.negotiatesWell = true;
    } catch (error) {
      if (!isCrash(error)) throw error;
    } finally {
      violations.length = earlier;
    }
  },
};

async function askAfresh(v: Visit, version: string): Promise<Reply> {
  v.link = await v.exam.connect("legacy");
  return initialize(v.link, version);
}

export const negotiation: Probe = {
  sends: "initialize with another version",
  only: ["legacy"],
  async run(v) {
    const agreed = v.surface.protocolVersion;
    if (agreed >= VERSIONS.modern || !/^\d{4}-\d\d-\d\d$/.test(agreed)) {
      v.report(
        "version-negotiation",
        `initialize is answered with ${show(agreed)}, which is no revision that has a handshake.`,
        v.greeting,
      );
      return;
    }
    if (v.negotiatesWell) return;

    const unknown = await askAfresh(v, UNKNOWN);
    const offered = unknown.result?.protocolVersion;
    if (offered === UNKNOWN) {
      v.report(
        "version-negotiation",
        `The server agreed to ${UNKNOWN}, which does not exist. It repeats whatever it is asked for.`,
        unknown,
      );
    } else if (offered === VERSIONS.legacy && agreed !== offered) {
      v.report(
        "version-negotiation",
        `The server offers ${offered}, but answers ${agreed} when it is asked for it.`,
        unknown,
      );
    } else if ((await v.answered(unknown)) && !(offered >= agreed)) {
      v.report(
        "version-refused",
        `An unknown version got ${offered ? show(offered) : outcome(unknown)}, not the offer of ${agreed}.`,
        unknown,
      );
    }

    if (agreed <= OLDER) return;
    const older = await askAfresh(v, OLDER);
    if (!older.result || older.result.protocolVersion === OLDER) return;
    const isPromised = v.exam.promisedVersions.includes(OLDER);
    const verdict = isPromised
      ? "although server/discover lists it as supported"
      : "and will leave. That is right only if the server cannot speak it";
    v.report(
      "version-hardcoded",
      `A client of ${OLDER} is answered with ${show(older.result.protocolVersion)}, ${verdict}.`,
      {
        exchange: older.exchange,
        level: isPromised ? "error" : "warning",
      },
    );
  },
};

const WHAT = `A request of the version ${UNKNOWN}`;

function askUnsupported(v: Visit, trivial: boolean): Promise<Reply> {
  return v.link.ask(
    "server/discover",
    {},
    { meta: { ...modernMeta(), [META.protocolVersion]: UNKNOWN }, trivial },
  );
}

async function judgeUnsupported(v: Visit, reply: Reply): Promise<boolean> {
  if (!(await v.expectError("unsupported-version", -32022, WHAT, reply))) return false;
  v.expectStatus(400, WHAT, reply);
  const { supported, requested }: Json = reply.error.data ?? {};
  if (!Array.isArray(supported) || !supported.includes(VERSIONS.modern) || requested !== UNKNOWN) {
    v.report(
      "unsupported-version",
      "The data of -32022 should have `supported`, the server's versions, and `requested`.",
      reply,
    );
  }
  return true;
}

export const unsupportedVersion: Probe = {
  sends: "a request of an unknown version",
  only: ["modern"],
  async run(v) {
    v.exam.promisedVersions.push(...[v.greeting.result.supportedVersions ?? []].flat());
    const reply = await askUnsupported(v, true);
    if (reply.result && v.link.stdio) v.servedUnsupported = reply;
    else await judgeUnsupported(v, reply);
  },
};

/** The 2.x SDK checks the version of a process's first request only. Its users cannot mend that. */
export const unsupportedVersionAfresh: Probe = {
  sends: "a first request of an unknown version",
  only: ["modern"],
  async run(v) {
    if (!v.servedUnsupported) return;
    v.link = await v.exam.connect("modern");
    v.link.heartbeats = ["server/discover"];
    if (!(await judgeUnsupported(v, await askUnsupported(v, false)))) return;
    v.report(
      "version-checked-once",
      `${WHAT} is refused when it comes first, but served after a good one.`,
      v.servedUnsupported,
    );
  },
};
