import { brief, type Check, failAt, type Lab, show, type Tester } from "../../../grader/author.ts";
import { BUG_IDS, BUGS, type BugId } from "./bugs.ts";
import { type FalseAlarm, Hunt } from "./hunt.ts";
import { variantsOf } from "./variants.ts";

// It comes first so that its failure is the one shown in full.
const noFalseAlarm: Check = {
  id: "no-false-alarm",
  title: "Your tests pass on every correct server",
  category: "wire-fidelity",
  points: 2,
  about: "1",
  rule: brief("No test fails on a correct server. One that does is void."),
  nudge: "Assert one promise of the brief per test. If a test is void, what else did it assume?",
  outline: 'Compare the failed assertion with "What servers may vary" in the brief, and loosen it.',
  async run(t) {
    const { alarms, caught, todos } = await Hunt.of(t);
    const [first, ...others] = alarms.filter(({ message }) => !/"TODO \w+"/.test(message));
    if (first) {
      const more = others.length > 0 ? ` Also void: ${show(others.map(({ test }) => test))}.` : "";
      failWith(t, first, `The test ${show(first.test)} is void`, more);
    }
    if (BUG_IDS.some((id) => variantsOf(id).every((it) => caught.has(it)))) return;
    const [unfilled] = todos.values();
    if (unfilled) t.diagnostic(unfilled);
    t.fail("No test fails on a correct server, but none has caught a bug yet either.");
  },
};

function catching(id: BugId): Check {
  const { todo, symptom, category, rule, nudge, outline } = BUGS[id];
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
      const { caught, nearMisses, todos } = await Hunt.of(t);
      const variants = variantsOf(id);
      const missed = variants.filter((variant) => !caught.has(variant));
      const [variant] = missed;
      if (!variant) return;
      const unfilled = todos.get(todo);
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

function failWith(
  t: Tester,
  { trial, message, stack }: FalseAlarm,
  opening: string,
  more = "",
): never {
  trial?.showIn(t);
  const why = trial ? ": it fails on the correct server above" : "";
  return failAt(stack, `${opening}${why}. ${message}${more}`);
}

export default {
  title: "Bug hunt",
  summary: "Write wire tests that pass on correct servers, and catch the bugs planted in others.",
  revision: "2025-11-25",
  minutes: 90,
  // Sending what is wrong on purpose is the job here.
  waive: "all",
  patience: 2,
  checks: [noFalseAlarm, ...BUG_IDS.map(catching)],
} satisfies Lab;
