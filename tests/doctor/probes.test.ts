// How probes are run. tests/slow/doctor.test.ts shuffles them on every planted mistake.

import { expect, test } from "vitest";
import { STAGES } from "../../grader/workbench/doctor/probe.ts";
import { PROBES } from "../../grader/workbench/doctor/probes/all.ts";
import { CALLS } from "./mistakes.ts";
import { expectSameInAnyOrder, overHttp, overStdio } from "./support.ts";

/** A probe that notes its name and what it was given, and returns its name. */
const noting = (name, settings = {}) => ({
  stage: "use",
  ...settings,
  *run(server) {
    const given = Object.keys(settings.needs ?? {}).map((key) => `${key}=${server[key]}`);
    yield { note: [name, ...given].join(" ") };
    return name;
  },
});

const notesOf = async (probes) => (await overHttp("legacy-only", { probes })).notes;

test("a probe runs only where it applies", async () => {
  const probes = [
    noting("applies", {
      era: "legacy",
      transport: "http",
      capability: "tools.listChanged",
      since: "2025-11-25",
    }),
    noting("era", { era: "modern" }),
    noting("transport", { transport: "stdio" }),
    noting("capability", { capability: "resources.subscribe" }),
    noting("revision", { since: "2025-11-26" }),
  ];
  expect(await notesOf(probes)).toEqual(["applies"]);
});

test("stages and `after` decide the order", async () => {
  const second = noting("second");
  const probes = [
    noting("fourth", { stage: "end" }),
    noting("third", { after: [second] }),
    second,
    noting("first", { stage: "list" }),
  ];
  expect(await notesOf(probes)).toEqual(["first", "second", "third", "fourth"]);
});

test("a fact is found out once, and only if a probe that applies needs it", async () => {
  let runs = 0;
  const counted = {
    stage: "list",
    *run() {
      yield { note: "counting" };
      return ++runs;
    },
  };
  const modern = noting("modern", { era: "modern", needs: { unused: noting("unused") } });
  const probes = [noting("a", { needs: { counted } }), noting("b", { needs: { counted, modern } })];
  expect(await notesOf(probes)).toEqual([
    "counting",
    "a counted=1",
    "b counted=1 modern=undefined",
  ]);
});

test("no probe makes one of a later stage run early", () => {
  const rank = ({ stage }) => STAGES.indexOf(stage);
  const early = PROBES.filter((probe) =>
    [...Object.values(probe.needs ?? {}), ...(probe.after ?? [])].some(
      (it) => rank(it) > rank(probe),
    ),
  );
  expect(early).toEqual([]);
});

test("shuffled probes find the same over HTTP", async () => {
  const faults =
    "streams stream-not-primed event-id-reused stale-session-not-404 session-missing version-header-ignored " +
    "string-id-rejected origin-not-validated server-info missing-meta-wrong-code version-hardcoded " +
    "initialized-wrong-name bad-cursor-accepted prompt-error arguments-not-validated";
  await expectSameInAnyOrder(
    (options) => overHttp(faults, { ...options, calls: CALLS }),
    [1, 2, 3],
  );
});

test("shuffled probes find the same on stdio, where some kill the server", async () => {
  const faults = "legacy-only crash-on-bad-json exit-before-replies bad-params-internal no-ping";
  await expectSameInAnyOrder((options) => overStdio(faults, options), [1]);
});
