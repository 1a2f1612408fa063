import { ENVELOPE_PROBES, MALFORMED_PROBES } from "./envelope.ts";
import { FETCH_PROBES } from "./fetching.ts";
import { HEADER_PROBES } from "./headers.ts";
import { changes, listen, listing } from "./lists.ts";
import { ORIGIN_PROBES } from "./origins.ts";
import type { Probe } from "./probe.ts";
import { openStream, SESSION_PROBES, streams } from "./sessions.ts";
import { shutdown } from "./shutdown.ts";
import { STATELESS_PROBES } from "./stateless.ts";
import { TOOL_PROBES } from "./tools.ts";
import {
  negotiation,
  reinitialize,
  unsupportedVersion,
  unsupportedVersionAfresh,
} from "./versions.ts";

/** What any client does comes first, so that a server which rough input upsets is seen whole. */
export const PROBES: Probe[] = [
  openStream,
  listen,
  listing,
  ...FETCH_PROBES,
  ...TOOL_PROBES,
  changes,
  ...ENVELOPE_PROBES,
  ...STATELESS_PROBES,
  ...HEADER_PROBES,
  ...ORIGIN_PROBES,
  ...MALFORMED_PROBES,
  streams,
  ...SESSION_PROBES,
  reinitialize,
  unsupportedVersion,
  shutdown,
  // These take connections of their own.
  negotiation,
  unsupportedVersionAfresh,
];
