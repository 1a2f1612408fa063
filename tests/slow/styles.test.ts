// tests/styles/ holds solutions that a model wrote from the brief and the skeleton alone.

import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { overlay } from "../../grader/engine/pick/code.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { graded } from "../support/code.ts";
import { styleCode, stylesOf } from "../support/styles.ts";

for (const { folder } of labNames()) {
  for (const path of stylesOf(folder)) {
    test(`${path} gets full marks`, async () => {
      const { checks } = await graded(folder, overlay(referenceCode(), styleCode(path)));
      const failed = checks.filter(({ status }) => status === "fail");
      expect(failed.map(({ message }) => message)).toEqual([]);
    });
  }
}
