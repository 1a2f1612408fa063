import { checkGroup, ELICIT, exactly, legacy, type Tester } from "../../../grader/author.ts";
import type { Offers } from "../offers.ts";
import { newHost, someForm } from "./fixtures.ts";

const PAGE = "client/elicitation";

export type Outcome = Awaited<ReturnType<NonNullable<Offers["fillForm"]>>>;

/** A host whose person does with each form whatever is in `does` at the time. */
export async function filling(t: Tester) {
  const person: { does: Outcome; saw: object[] } = { does: { action: "cancel" }, saw: [] };
  const host = await newHost(t, {
    fillForm(form, defaults) {
      person.saw.push({ form, defaults });
      return person.does;
    },
  });
  const wire = await host.server();
  function will(does: Outcome): void {
    t.note(`The person will answer ${JSON.stringify(does)}`);
    person.does = does;
  }
  return { wire, will, saw: person.saw };
}

/** A form with a default in every kind of field, and one field without. */
function formWith(t: Tester, defaults: Record<string, unknown>) {
  const properties = {
    name: { type: "string", default: defaults.name },
    age: { type: "integer", default: defaults.age },
    score: { type: "number", default: defaults.score },
    subscribe: { type: "boolean", default: defaults.subscribe },
    colours: {
      type: "array",
      items: { type: "string", enum: ["red", "blue"] },
      default: defaults.colours,
    },
    remark: { type: "string" },
  };
  return {
    message: t.random.text(),
    requestedSchema: { type: "object", properties, required: ["name"] },
  };
}

const BLANKS = { name: "", age: 0, score: 0, subscribe: false, colours: [] };

function someValues(t: Tester) {
  const age = t.random.int(1, 99);
  return { name: t.random.name(), age, score: age + 0.5, subscribe: true, colours: ["blue"] };
}

export const forms = checkGroup({ category: "security", points: 2, about: "5" }, [
  {
    id: "defaults",
    title: "The client shows a form's defaults, and fills in what the person left out",
    category: "primitives",
    points: 3,
    rule: legacy(
      `${PAGE}#requested-schema`,
      "A client pre-populates fields with their defaults. This lab requires it.",
    ),
    nudge: "What does your code do with a default of false, or an answer of 0?",
    outline:
      'Collect each `default` that is not undefined, and pass them to `fillForm`. Unless the action is "accept", return { action }. For each key of `properties`, take the person\'s own value (`Object.hasOwn`) if it is not undefined, or else the default. Throw if `schemaProblem` finds a problem in that content. Otherwise return { action, content }.',
    async run(t) {
      const { wire, will, saw } = await filling(t);
      const rounds = [
        [someValues(t), undefined],
        [someValues(t), { name: t.random.name(), remark: t.random.text() }],
        [BLANKS, {}],
        [someValues(t), BLANKS],
      ] as const;
      for (const [defaults, typed] of rounds) {
        const form = formWith(t, defaults);
        will({ action: "accept", content: typed });
        const response = await wire.request(ELICIT, form);
        const shown = { form, defaults: exactly(defaults) };
        t.match(saw.splice(0), [shown], "What `fillForm` was given");
        const failed =
          "The person accepted a form that its defaults complete, but this is an error.";
        t.assert(!response.error, failed, response);
        const result = { action: "accept", content: exactly({ ...defaults, ...typed }) };
        t.match(response.result, result, "The answer");
      }
    },
  },
  {
    id: "refusal-is-bare",
    title: "A declined or cancelled form reveals nothing that was typed",
    rule: legacy(
      `${PAGE}#response-actions`,
      "Content goes with accept. In this lab, with nothing else.",
    ),
    nudge: "The person may have typed part of an answer, and then decided not to send it.",
    outline: 'Unless the action is "accept", return `{ action }` and not the object that you got.',
    async run(t) {
      const { wire, will } = await filling(t);
      for (const action of ["decline", "cancel"] as const) {
        will({ action, content: { name: t.random.name() } });
        const result = await wire.result(ELICIT, formWith(t, someValues(t)));
        t.match(result, { action, content: undefined }, "The answer");
        will({ action, content: { nights: 0 }, draft: t.random.text() });
        const unfinished = await wire.result(ELICIT, someForm(t));
        t.match(unfinished, { action, content: undefined, draft: undefined }, "The answer");
      }
    },
  },
  {
    id: "content-fits",
    title: "Only the form's own fields are sent, and only if they fit",
    rule: legacy(
      `${PAGE}#form-mode-security`,
      "A client checks its answer against the schema. This lab requires it.",
    ),
    nudge: "A dialog may hand back more than was asked for, or less.",
    outline:
      "Build the content from the keys of `properties`. Then throw if `schemaProblem` finds something.",
    async run(t) {
      const { wire, will } = await filling(t);
      const city = t.random.name();
      will({ action: "accept", content: { city, [t.random.name()]: t.random.text() } });
      t.match(await wire.result(ELICIT, someForm(t)), { content: exactly({ city }) }, "The answer");
      for (const content of [
        { city, nights: 0 },
        { city, nights: 1.5 },
        { city: 7 },
        { nights: 2 },
        undefined,
      ]) {
        will({ action: "accept", content });
        await wire.error(ELICIT, someForm(t));
      }
      t.note("A default breaks its own field's schema");
      will({ action: "accept", content: { name: city } });
      await wire.error(ELICIT, formWith(t, { age: "old" }));
    },
  },
]);
