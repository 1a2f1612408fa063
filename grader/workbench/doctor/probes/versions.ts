// How a server answers a version other than its own.

import { itemsOf, META, show, textOf, VERSIONS } from "../../../engine/wire/json.ts";
import { outcome, type Reply } from "../../connect/connection.ts";
import { isCrash } from "../../connect/ending.ts";
import { initialize } from "../../connect/handshake.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { expectAlike, expectError, expectResponse, expectStatus } from "../expect.ts";
import { type Probing, probe } from "../probe.ts";
import { fullInitializeParams, optionalRefused } from "./optional.ts";

const UNKNOWN = "1999-01-01";
const OLDER = "2025-06-18";
const OF_UNKNOWN_VERSION = { _meta: { [META.protocolVersion]: UNKNOWN } };
const WHAT = `A request of the version ${UNKNOWN}`;

const versionNegotiation = errorRule("version-negotiation", "server", {
  says: "A server repeats a version that it supports, and otherwise offers one.",
  link: "2025-11-25/basic/lifecycle#version-negotiation",
});
const versionRefused = warningRule("version-refused", "server", {
  says: "An unknown version gets the offer of the server's newest.",
  link: "2025-11-25/basic/lifecycle#version-negotiation",
});
const versionHardcoded = warningRule("version-hardcoded", "server", {
  says: "A server that can speak the version asked for answers with it.",
  link: "2025-11-25/basic/lifecycle#version-negotiation",
});
const unsupportedVersion = errorRule("unsupported-version", "stateless", {
  says: "An unsupported version gets -32022, with the supported and the requested.",
  link: "2026-07-28/basic/versioning#protocol-version-negotiation",
});
const versionCheckedOnce = warningRule("version-checked-once", "stateless", {
  says: "Each request is judged by its own version.",
  link: "2026-07-28/basic/index#statelessness",
});

/**
 * Starting a process is slow, and most servers take initialize again. Nothing says that they must,
 * so a wrong answer here proves nothing. Right ones save three starts, and then it returns true.
 */
export const secondInitialize = probe({
  sends: "a second initialize",
  era: "legacy",
  transport: "stdio",
  stage: "end",
  async *run({ connection, ask, version }) {
    const { violations } = connection.log;
    const earlier = violations.length;
    const answerTo = async (asked: string) => {
      const { result } = await ask("initialize", fullInitializeParams(asked), { trivial: true });
      return result?.protocolVersion;
    };
    try {
      return (await answerTo(UNKNOWN)) === version && (await answerTo(OLDER)) === OLDER;
    } catch (error) {
      if (isCrash(error)) return false;
      throw error;
    } finally {
      violations.length = earlier;
    }
  },
});

/** Returns the reply, if a stdio server served the request. */
const laterUnknownVersion = probe({
  sends: "a request of an unknown version",
  era: "modern",
  stage: "invalid",
  async *run({ connection, ask }) {
    const reply = await ask("server/discover", OF_UNKNOWN_VERSION, { trivial: true });
    if (reply.result && connection.stdio) return reply;
    yield* expectUnsupported(reply);
  },
});

export const VERSION_PROBES = [
  secondInitialize,
  probe({
    sends: "initialize with another version",
    era: "legacy",
    stage: "reconnect",
    needs: { negotiatesWell: secondInitialize },
    async *run({ reconnect, version, greeting, promisedVersions, negotiatesWell }) {
      if (version >= VERSIONS.modern || !/^\d{4}-\d\d-\d\d$/.test(version)) {
        const message = `initialize is answered with ${show(version)}, which is no revision that has a handshake.`;
        yield versionNegotiation(message, greeting);
        return;
      }
      if (negotiatesWell) return;
      yield* judgeOffer(version, await initialize(await reconnect(), UNKNOWN));
      if (version <= OLDER) return;

      const { result, exchange } = await initialize(await reconnect(), OLDER);
      if (!result || result.protocolVersion === OLDER) return;
      const isPromised = promisedVersions.some((it) => it === OLDER);
      const remark = isPromised
        ? "although server/discover lists it as supported"
        : "and will leave. That is right only if the server cannot speak it";
      const message = `A client of ${OLDER} is answered with ${show(result.protocolVersion)}, ${remark}.`;
      yield versionHardcoded(message, { exchange, level: isPromised ? "error" : "warning" });
    },
  }),
  probe({
    sends: "the initialize of a host with many features",
    crash: optionalRefused,
    era: "legacy",
    stage: "reconnect",
    needs: { negotiatesWell: secondInitialize },
    async *run({ reconnect, greeting, negotiatesWell }) {
      if (negotiatesWell) return;
      const reply = await initialize(
        await reconnect(),
        VERSIONS.legacy,
        fullInitializeParams(VERSIONS.legacy),
      );
      yield* expectAlike(optionalRefused, "A host with many capabilities", reply, greeting);
    },
  }),
  laterUnknownVersion,
  // The 2.x SDK checks the version of a process's first request only. Its users cannot mend that.
  probe({
    sends: "a first request of an unknown version",
    era: "modern",
    stage: "reconnect",
    needs: { served: laterUnknownVersion },
    async *run({ reconnect, served }) {
      if (!served) return;
      const { ask } = await reconnect();
      if (!(yield* expectUnsupported(await ask("server/discover", OF_UNKNOWN_VERSION)))) return;
      const message = `${WHAT} is refused when it comes first, but served after a good one.`;
      yield versionCheckedOnce(message, served);
    },
  }),
];

/** Judges the reply to an initialize of an unknown version. */
async function* judgeOffer(agreed: string, reply: Reply): Probing {
  const offered = reply.result?.protocolVersion;
  if (offered === UNKNOWN) {
    const message = `The server agreed to ${UNKNOWN}, which does not exist. It repeats whatever it is asked for.`;
    yield versionNegotiation(message, reply);
  } else if (offered === VERSIONS.legacy && agreed !== offered) {
    const message = `The server offers ${offered}, but answers ${agreed} when it is asked for it.`;
    yield versionNegotiation(message, reply);
  } else if ((yield* expectResponse(reply)) && textOf(offered) < agreed) {
    const got = offered ? show(offered) : outcome(reply);
    yield versionRefused(`An unknown version got ${got}, not the offer of ${agreed}.`, reply);
  }
}

async function* expectUnsupported(reply: Reply): Probing<boolean> {
  if (!(yield* expectError(unsupportedVersion, -32022, WHAT, reply))) return false;
  yield* expectStatus(400, WHAT, reply);
  const data = reply.error?.data;
  const namesOwn = itemsOf(data?.supported).some((it) => it === VERSIONS.modern);
  if (!namesOwn || data?.requested !== UNKNOWN) {
    const message =
      "The data of -32022 should have `supported`, the server's versions, and `requested`.";
    yield unsupportedVersion(message, reply);
  }
  return true;
}
