import { attributes, xmlText } from "../../engine/report/xml.ts";
import type { CheckResult } from "../../engine/score/result.ts";
import { isScored, type StudentResult } from "../result.ts";

export const JUNIT_START = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="mcplab">\n';
export const JUNIT_END = "</testsuites>\n";

/** A suite for each student, and a case for each check. */
export function junitSuite(student: StudentResult): string {
  const { name, id, status, notes, score, max, labs } = student;
  const checks = labs.flatMap((lab) => lab.checks.map((check) => ({ lab, check })));
  const count = (wanted: string) => checks.filter(({ check }) => check.status === wanted).length;
  const wasRun = isScored(status);
  const [failures, errors] = wasRun ? [count("fail"), 0] : [0, count("fail")];
  const totals = { name, tests: checks.length, failures, errors, skipped: count("skip") };
  const properties = Object.entries({ status, score, max, notes: notes.join(" ") }).map(
    ([key, value]) => `<property${attributes({ name: key, value })}/>`,
  );
  const cases = checks.map(({ lab, check }) => {
    const start = `<testcase${attributes({ classname: `${id}.${lab.folder}`, name: check.title })}`;
    const body = outcome(check, wasRun ? "failure" : "error");
    return `    ${start}${body ? `>${body}</testcase>` : "/>"}\n`;
  });
  const head = `  <testsuite${attributes(totals)}>\n    <properties>${properties.join("")}</properties>\n`;
  return `${head}${cases.join("")}  </testsuite>\n`;
}

function outcome({ status, message = "", category, location }: CheckResult, tag: string): string {
  if (status === "pass") return "";
  if (status === "skip") return `<skipped${attributes({ message })}/>`;
  if (status === "warn") return `<system-out>${xmlText(message)}</system-out>`;
  const details = location ? `${message}\nAt ${location}` : message;
  return `<${tag}${attributes({ message, type: category })}>${xmlText(details)}</${tag}>`;
}
