import {
  brief,
  type Check,
  ELICIT,
  exactly,
  type Json,
  legacy,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Offers } from "../offers.ts";
import { newHost, someForm, somePage } from "./fixtures.ts";

const PAGE = "client/elicitation";

type Outcome = Awaited<ReturnType<NonNullable<Offers["fillForm"]>>>;

/** A host whose person does with each form whatever is in `does` at the time. */
async function filling(t: Tester) {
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

export const forms: Check[] = [
  {
    id: "defaults",
    title: "The client shows a form's defaults, and fills in what the person left out",
    category: "primitives",
    points: 3,
    about: "5",
    rule: legacy(
      `${PAGE}#requested-schema`,
      "A client pre-populates fields with their defaults. This lab requires it.",
    ),
    hints: {
      nudge: "A default of false is a default, and a person's 0 is an answer.",
      outline:
        "Collect each `default` that is not undefined, pass them to `fillForm`, and answer with `{ ...defaults, ...typed }`.",
    },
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
    title: "A declined or cancelled form gives nothing away",
    category: "security",
    points: 2,
    about: "5",
    rule: legacy(
      `${PAGE}#response-actions`,
      "Content goes with accept. In this lab, with nothing else.",
    ),
    hints: {
      nudge: "The person typed half an answer, then thought better of it.",
      outline:
        'Unless the action is "accept", return `{ action }` and not the object that you got.',
    },
    async run(t) {
      const { wire, will } = await filling(t);
      for (const action of ["decline", "cancel"] as const) {
        will({ action, content: { name: t.random.name() } });
        const result = await wire.result(ELICIT, formWith(t, someValues(t)));
        t.match(result, { action, content: undefined }, "The answer");
      }
    },
  },
  {
    id: "content-fits",
    title: "Only the form's own fields are sent, and only if they fit",
    category: "security",
    points: 2,
    about: "5",
    rule: legacy(
      `${PAGE}#form-mode-security`,
      "A client checks its answer against the schema. This lab requires it.",
    ),
    hints: {
      nudge: "A dialog may hand back more than was asked for, or less.",
      outline:
        "Build the content from the keys of `properties`. Then throw if `schemaProblem` finds something.",
    },
    async run(t) {
      const { wire, will } = await filling(t);
      const city = t.random.name();
      will({ action: "accept", content: { city, [t.random.name()]: t.random.text() } });
      t.match(await wire.result(ELICIT, someForm(t)), { content: exactly({ city }) }, "The answer");
      for (const content of [{ city, nights: 0 }, { nights: 2 }]) {
        will({ action: "accept", content });
        await wire.error(ELICIT, someForm(t));
      }
    },
  },
  {
    id: "url-offered",
    title: "A page is offered to the person, and never fetched",
    category: "security",
    points: 2,
    about: "6",
    rule: legacy(
      `${PAGE}#safe-url-handling`,
      "A client shows the whole URL, gets consent, and does not pre-fetch it.",
    ),
    hints: {
      nudge: "The client learns only whether the person agreed to go there.",
      outline: "Return `{ action: await offerUrl(request) }`.",
    },
    async run(t) {
      const offered: Json[] = [];
      const fetched: Json[] = [];
      let action: Outcome["action"];
      const host = await newHost(t, {
        fetched: (url) => fetched.push(url),
        offerUrl(request) {
          offered.push(request);
          return action;
        },
      });
      const wire = await host.server();
      for (action of t.random.shuffle(["accept", "decline", "cancel"] as const)) {
        const page = somePage(t);
        t.match(await wire.result(ELICIT, page), { action, content: undefined }, "The answer");
        t.match(offered.splice(0), [page], "What `offerUrl` was given");
      }
      t.atEnd(() =>
        t.assert(fetched.length === 0, `The client fetched ${textOf(fetched[0])} by itself.`),
      );
    },
  },
  {
    id: "url-scheme",
    title: "An address that is not on the web gets -32602, unseen",
    category: "security",
    points: 2,
    about: "6",
    rule: brief("Only `https:` and `http:` URLs are offered to the person."),
    hints: {
      nudge: "List what is allowed, not what is dangerous. And parse: a prefix is not a scheme.",
      outline:
        "Use `URL.canParse`, then compare `new URL(url).protocol` with the two that you allow.",
    },
    async run(t) {
      const offered: Json[] = [];
      const host = await newHost(t, {
        offerUrl(request) {
          offered.push(request?.url);
          return "accept";
        },
      });
      const wire = await host.server();
      const name = t.random.name();
      const good = [`https://example.invalid/${name}`, `http://example.invalid/${name}`];
      for (const url of good) await wire.result(ELICIT, somePage(t, url));
      const bad = [
        `javascript:${name}`,
        `file:///${name}`,
        `https-app://${name}`,
        "https://",
        name,
      ];
      for (const url of bad) {
        await wire.error(ELICIT, somePage(t, url), -32602);
      }
      t.match(offered, good, "The list of URLs that the person saw");
    },
  },
];
