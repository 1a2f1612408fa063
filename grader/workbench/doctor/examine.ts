// Examines a server in each era that it speaks.

import type { Wire } from "../../engine/converse/wire.ts";
import { type Json, VERSIONS } from "../../engine/wire/json.ts";
import { Connector, type Target } from "../connect/connector.ts";
import { openEachEra } from "../connect/eras.ts";
import type { RelayedTarget } from "../connect/stdio.ts";
import type { Probe, ToolCall } from "./probe.ts";
import { PROBES } from "./probes/all.ts";
import { condense, type DoctorResult, isAdvice, RESULT_FORMAT } from "./result.ts";
import { type EraResult, runProbes } from "./run-probes.ts";
import { blameSdk } from "./sdks.ts";
import { asList } from "./values.ts";

const SHOWN_ADVICE_PER_RULE = 10;
const NO_HANDSHAKE = `It has no handshake, so clients of ${VERSIONS.legacy} and earlier cannot use it.`;

export interface ExamineOptions {
  /** How long to wait for one answer, in milliseconds. */
  timeout: number;
  calls: ToolCall[];
  probes?: Probe[];
}

export async function examine(
  target: Target | RelayedTarget,
  options: ExamineOptions,
): Promise<DoctorResult> {
  const { timeout, calls, probes = PROBES } = options;
  const connector = new Connector(target, timeout);
  const eras: EraResult[] = [];
  const wires: Wire[] = [];
  let promisedVersions: Json[] = [];
  let isModernOnly = false;
  try {
    for await (const greeting of openEachEra(connector)) {
      wires.push(greeting.connection.wire);
      isModernOnly = greeting.connection.era === "modern";
      if (isModernOnly) promisedVersions = asList(greeting.result?.supportedVersions);
      eras.push(await runProbes(probes, connector, { greeting, promisedVersions, calls }));
    }
  } finally {
    await connector.close();
  }
  const alsoCounted = isModernOnly ? eras.flatMap((era) => era.unlessHandshake) : [];
  const notes = new Set(eras.flatMap((era) => era.notes));
  if (isModernOnly) notes.add(NO_HANDSHAKE);
  const responses = wires.flatMap(({ heard }) => heard);
  const found = blameSdk([...connector.findings(), ...alsoCounted], responses);
  return {
    format: RESULT_FORMAT,
    surfaces: eras.map((era) => era.surface),
    findings: condense(found.filter((it) => !isAdvice(it) && !it.sdk)),
    advice: condense(found.filter(isAdvice), SHOWN_ADVICE_PER_RULE),
    sdkDefaults: condense(found.filter(({ sdk }) => sdk)),
    notes: [...notes],
  };
}
