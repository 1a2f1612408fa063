// tests/styles/ holds solutions that a model wrote from the brief and the skeleton alone.

import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { codeOf, overlay, readCode } from "../../grader/engine/pick/code.ts";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { graded } from "../support/code.ts";

const styles = readCode(`${import.meta.dirname}/../styles`);

for (const lab of labNames().filter((each) => codeOf(styles, [each]).size > 0)) {
  test(`${lab.folder}: right code in another style gets full marks`, async () => {
    const { checks } = await graded(lab.folder, overlay(referenceCode(), codeOf(styles, [lab])));
    expect(checks.filter(({ status }) => status === "fail").map(({ message }) => message)).toEqual(
      [],
    );
  });
}
