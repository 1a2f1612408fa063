import { DIAGNOSTIC_PREFIX } from "../../engine/build/diagnostics.ts";
import type { Locate } from "../../engine/build/positions.ts";
import { parseJson, textOf } from "../../engine/wire/json.ts";
import { labFor } from "./coverage.ts";
import type { Recording, Scenario, SuiteCheck } from "./suite.ts";

export interface ScenarioResult extends Scenario {
  revision: string;
  lab?: string;
  status: "pass" | "warn" | "fail" | "skip";
  message?: string;
}

/** The suite adds this check to every scenario, and passes it even if nothing else happened. */
const ALWAYS_THERE = /^wire-schema/;

/** As the suite judges, but stricter in one way: a scored scenario has to show some success. */
export function judge(
  scenario: Scenario,
  revision: string,
  recording?: Recording,
  locate?: Locate,
): ScenarioResult {
  const result = (status: ScenarioResult["status"], message?: string): ScenarioResult => ({
    ...scenario,
    revision,
    lab: labFor(scenario),
    status,
    message,
  });
  if (!recording) return result("fail", "The suite could not finish this scenario.");

  const having = (status: SuiteCheck["status"]) =>
    recording.checks.filter((check) => check.status === status);
  const [todo, failure, warning] = [
    todoIn(recording.stderr, locate),
    having("FAILURE")[0],
    having("WARNING")[0],
  ];
  if (todo) return result("fail", todo);
  if (failure) return result("fail", describe(failure));
  if (warning) return result("warn", describe(warning));
  if (having("SUCCESS").some(({ id }) => !ALWAYS_THERE.test(id))) return result("pass");
  if (scenario.scored) return result("fail", "Your code never got as far as what this tests.");
  return result("skip", "The suite checked nothing here.");
}

/** The unfilled TODO that a program's stderr reports, in words. */
export function todoIn(stderr: string, locate?: Locate): string | undefined {
  const reports = stderr
    .split("\n")
    .map((line) => parseJson(line.split(DIAGNOSTIC_PREFIX)[1] ?? ""));
  const todo = reports.find((report) => report?.kind === "todo");
  if (!todo) return undefined;
  const location = locate?.(textOf(todo.stack));
  return `${textOf(todo.message)}${location ? ` at ${location}` : ""} is not filled in yet.`;
}

function describe({ id, errorMessage, description }: SuiteCheck): string {
  return `${id}: ${errorMessage ?? description}`;
}
