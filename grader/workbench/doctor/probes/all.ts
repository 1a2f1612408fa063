import type { Probe } from "../probe.ts";
import { AWKWARD_PROBES } from "./awkward.ts";
import { CHANGE_PROBES } from "./changes.ts";
import { secondClient } from "./clients.ts";
import { ENVELOPE_PROBES } from "./envelope.ts";
import { FRAMING_PROBES } from "./framing.ts";
import { HEADER_PROBES } from "./headers.ts";
import { LIST_PROBES } from "./lists.ts";
import { NOTIFICATION_PROBES } from "./notifications.ts";
import { OPTIONAL_PROBES } from "./optional.ts";
import { ORIGIN_PROBES } from "./origins.ts";
import { PROMPT_PROBES } from "./prompts.ts";
import { RESOURCE_PROBES } from "./resources.ts";
import { SESSION_PROBES } from "./sessions.ts";
import { SHUTDOWN_PROBES } from "./shutdown.ts";
import { STATELESS_PROBES } from "./stateless.ts";
import { STREAM_PROBES } from "./streams.ts";
import { TOOL_PROBES } from "./tools.ts";
import { UTILITY_PROBES } from "./utilities.ts";
import { VERSION_PROBES } from "./versions.ts";

/** This order decides nothing but the order of the report. */
export const PROBES: Probe[] = [
  secondClient,
  ...LIST_PROBES,
  ...RESOURCE_PROBES,
  ...PROMPT_PROBES,
  ...UTILITY_PROBES,
  ...TOOL_PROBES,
  ...CHANGE_PROBES,
  ...STATELESS_PROBES,
  ...HEADER_PROBES,
  ...ORIGIN_PROBES,
  ...ENVELOPE_PROBES,
  ...FRAMING_PROBES,
  ...AWKWARD_PROBES,
  ...OPTIONAL_PROBES,
  ...NOTIFICATION_PROBES,
  ...STREAM_PROBES,
  ...SESSION_PROBES,
  ...VERSION_PROBES,
  ...SHUTDOWN_PROBES,
];
