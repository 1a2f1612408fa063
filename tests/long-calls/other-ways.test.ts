// Right answers that differ from the reference: the checks must not be tied to its choices.

import { expect, test } from "vitest";
import { complaints, edited, graded } from "../support/code.ts";

const OTHER_WAYS = {
  "11-long-calls": [
    ["pages.ts", "if (cursor === undefined && items.length <= pageSize) return whole;", ""],
    ["pages.ts", "keyOf(item) > after", "keyOf(item).localeCompare(after) < 0"],
    ["pages.ts", "(keyOf(a) < keyOf(b) ? -1 : 1)", "keyOf(b).localeCompare(keyOf(a))"],
    ["progress.ts", "randomUUID();", "(withProgress.last = (withProgress.last ?? -1) + 1);"],
    ["progress.ts", "report as unknown as Progress", "{ ...report, progressToken }"],
    ["cancellation.ts", "{ requestId: request.id }", '{ requestId: request.id, reason: "Enough" }'],
    ["logging.ts", "{ level, logger, data }", "{ data, logger, level, _meta: {} }"],
  ],
  "12-ask-the-client": [
    ["asking.ts", "if (!isRequest(message)) return this.inner.handle(message, extras);", ""],
    ["declared.ts", "!namesModes ? []", "!namesModes && declared.elicitation ? []"],
    [
      "confirm.ts",
      'return toolError("Nothing was done: the user said no.");',
      'throw new Error("No");',
    ],
    ["elicitation.ts", "RpcError(ErrorCode.InternalError,", "RpcError(ErrorCode.InvalidParams,"],
    ["roots.ts", "await Promise.allSettled", "void Promise.allSettled"],
  ],
};

test.each(Object.entries(OTHER_WAYS))(
  "%s solved another way gets full marks",
  async (lab, ways) => {
    const edits = ways.map(([file, from, to]) => ({ file, from, to }));
    const result = await graded(lab, edited(lab, ...edits));
    expect(complaints(result)).toEqual([]);
    expect(result.score).toBeGreaterThan(0);
  },
);
