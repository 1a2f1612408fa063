import { afterEach, expect, test, vi } from "vitest";
import { pretendPlatform } from "./support.ts";

const cpus = vi.hoisted(() => vi.fn());
vi.mock("node:os", async (real) => ({ ...(await real()), cpus, loadavg: () => [0, 0, 0] }));
afterEach(() => vi.useRealTimers());

/** Each number is the time that one core has been idle in `ms`. */
const after = (ms, idleTimes) =>
  idleTimes.map((idle) => ({ times: { idle, user: ms - idle, sys: 0 } }));

test.each([
  ["an idle machine", [1000, 1000], 1],
  ["a loop on one of two cores", [0, 1000], 1],
  ["a quarter of a core to spare", [125, 125], 4],
  ["no time to spare", [0, 0, 0, 0], 10],
  ["no counters", [], 1],
])("on Windows with %s, the idle times %j stretch the limit %i times", async (_, idle, factor) => {
  vi.useFakeTimers({ toFake: ["performance"] });
  vi.resetModules();
  await import("../../grader/engine/build/packages.ts");
  pretendPlatform("win32");
  cpus.mockReturnValue(
    after(
      0,
      idle.map(() => 0),
    ),
  );
  const { loadFactor } = await import("../../grader/engine/run/watchdog.ts");
  cpus.mockReturnValue(after(1000, idle));
  vi.advanceTimersByTime(1000);
  expect(loadFactor()).toBe(factor);
});
