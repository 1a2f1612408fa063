import { expect, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { failureLines } from "../../grader/engine/report/failure.ts";
import { graded, partlyFilled } from "../support/code.ts";

const folder = "18-host-defence";

test(`${folder}: the first failure names the next TODO, from the starter to full marks`, async () => {
  const code = new Map(partlyFilled(folder));
  const labels = [];
  let result = await graded(folder, code);
  while (result.score < result.max) {
    const failure = result.checks.find(({ status }) => status === "fail");
    const report = failureLines(result, failure).join("\n");
    const [, label, file] = /Task.*TODO (\d) in (\S+)/.exec(report);
    const key = `${folder}/${file}`;
    expect(code.get(key).text).toContain(`// TODO ${label}: `);
    labels.push(label);
    code.set(key, referenceCode().get(key));
    result = await graded(folder, code);
  }
  // TODOs 3 and 5 share their files with 2 and 4.
  expect(labels).toEqual(["1", "2", "4", "6", "7", "8"]);
});
