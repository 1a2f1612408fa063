// The checks of a lab whose students write tests: no false alarm, and then one for each bug.

import type { Random } from "../../engine/converse/random.ts";
import type { Tester } from "../../engine/converse/tester.ts";
import type { Check } from "../../engine/course/lab.ts";
import { brief } from "../../engine/course/rules.ts";
import { show } from "../../engine/wire/json.ts";
import { failAt } from "../exceptions.ts";
import { type FalseAlarm, Hunt } from "./hunt.ts";
import type { Bug, BugVariant, HuntSetup } from "./setup.ts";

type Finished = (t: Tester) => Promise<Hunt>;

export function huntChecks<Trait extends string, Variant extends BugVariant<Trait>>(
  setup: HuntSetup<Trait, Variant>,
): Check<Tester>[] {
  const begin = (random: Random) => new Hunt(setup, random);
  const finished: Finished = async (t) => {
    const hunt = t.shared(begin);
    await t.transcript.routine(() => hunt.finish(t));
    return hunt;
  };
  const bugs = Object.entries(setup.bugs).map(([id, bug]) => catching(id, bug, setup, finished));
  // A false alarm comes first, so that it is the failure that is shown in full.
  return [noFalseAlarm(setup, finished), ...bugs];
}

function noFalseAlarm({ bugs, variants }: HuntSetup, finished: Finished): Check<Tester> {
  return {
    id: "no-false-alarm",
    title: "Your tests pass on every correct server",
    category: "wire-fidelity",
    points: 2,
    about: Object.values(bugs)[0]?.todo,
    rule: brief("No test fails on a correct server. One that does is void."),
    nudge: "Assert one promise of the brief per test. If a test is void, what else did it assume?",
    outline:
      'Compare the failed assertion with "What servers may vary" in the brief, and loosen it.',
    async run(t) {
      const { alarms, caught, todos } = await finished(t);
      const [first, ...others] = alarms.filter(({ message }) => !/"TODO \w+"/.test(message));
      if (first) {
        const more =
          others.length > 0 ? ` Also void: ${show(others.map(({ test }) => test))}.` : "";
        failWith(t, first, `The test ${show(first.test)} is void`, more);
      }
      const isCaught = (id: string) => variants.every((it) => it.bug !== id || caught.has(it));
      if (Object.keys(bugs).some(isCaught)) return;
      const unfilled = unfilledForAll(bugs, todos) ?? [...todos.values()][0];
      if (unfilled) t.diagnostic(unfilled);
      t.fail("No test fails on a correct server, but none has caught a bug yet either.");
    },
  };
}

function catching(id: string, bug: Bug, setup: HuntSetup, finished: Finished): Check<Tester> {
  const { todo, symptom, category, rule, nudge, outline } = bug;
  const variants = setup.variants.filter((variant) => variant.bug === id);
  return {
    id,
    title: `Catches a server that ${symptom}`,
    category,
    points: 1,
    about: todo,
    rule,
    nudge,
    outline,
    async run(t) {
      const { caught, nearMisses, todos } = await finished(t);
      const missed = variants.filter((variant) => !caught.has(variant));
      const [variant] = missed;
      if (!variant) return;
      const unfilled = unfilledForAll(setup.bugs, todos) ?? todos.get(todo);
      if (unfilled) t.diagnostic(unfilled);

      // Until one is caught, naming a variant would spoil the hunt.
      const some = `Your tests catch this bug on some servers, but not on one that ${variant.does}. `;
      const which = missed.length < variants.length ? some : "";
      const miss = nearMisses.get(variant);
      if (!miss) return t.fail(`${which}None of your tests made this bug show. What input would?`);
      const test = `${which}The test ${show(miss.test)}`;
      if (miss.alarm) failWith(t, miss.alarm, `${test} fails on this server, but is void`);
      miss.trial.showIn(t);
      t.fail(
        miss.trial.failure
          ? `${test} failed here, but not each time that it met this bug. Does it keep state?`
          : `${test} made this bug show, in the conversation above, and passed all the same.`,
      );
    },
  };
}

/** An unfilled TODO that holds no tests, and that every test runs into. */
function unfilledForAll(bugs: HuntSetup["bugs"], todos: Hunt["todos"]): unknown {
  const ofTests = Object.values(bugs).map(({ todo }) => todo);
  return [...todos].find(([label]) => !ofTests.includes(label))?.[1];
}

function failWith(
  t: Tester,
  { trial, message, stack }: FalseAlarm,
  opening: string,
  more = "",
): never {
  trial?.showIn(t);
  const revision = trial?.revision ? `, in ${trial.revision}` : "";
  const why = trial ? `: it fails on the correct server above${revision}` : "";
  return failAt(stack, `${opening}${why}. ${message}${more}`);
}
