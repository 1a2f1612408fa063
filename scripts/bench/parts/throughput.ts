import type { Row } from "../measure.ts";
import { measureThroughput } from "../throughput/measure.ts";

const TARGET = 2;
const perSecond = (calls: number) => `${Math.round(calls / 100) / 10}k calls/s`;

export default async function* (): AsyncGenerator<Row> {
  for (const { transport, revision, reference, sdk } of await measureThroughput()) {
    yield {
      what: `tools/call over ${transport}, ${revision}: the reference server beside the 2.x SDK's`,
      ours: perSecond(reference),
      baseline: perSecond(sdk),
      figure: `${(reference / sdk).toFixed(2)}x`,
      target: `≥ ${TARGET}x`,
      met: reference / sdk >= TARGET,
    };
  }
}
