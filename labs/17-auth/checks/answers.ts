import {
  AUTHORIZATION,
  type Check,
  containing,
  legacy,
  modern,
  type Tester,
} from "../../../grader/author.ts";
import type { Application } from "../auth-sign-in.ts";
import type { Fields } from "./issuer.ts";
import { ProtectedServer } from "./protected-server.ts";
import { metadataOf, signInWith } from "./steps.ts";

export const answers: Check[] = [
  {
    id: "state",
    title: "An answer to somebody else's sign-in is refused",
    category: "security",
    points: 2,
    about: "10 codeFrom",
    rule: legacy(
      `${AUTHORIZATION}#open-redirection`,
      "A client discards an answer whose state is missing or not its own.",
    ),
    nudge: "Any page can send the browser to your redirect URI, with a code for its own account.",
    outline:
      'First throw unless answer.get("state") === state, and call checkAnswerer(answer.get("iss"), issuer). Only then look at the code. Without one, throw an Error that names answer.get("error").',
    async run(t) {
      await new ProtectedServer(t).expectServed("A request with an honest issuer");
      const refuses = expectUnredeemed.bind(null, t, someApplication(t));
      await refuses("has another state", () => ({ state: t.random.name() }));
      await refuses("has no state", () => ({ state: undefined }));
      await refuses("has an empty state", () => ({ state: "" }));
      await refuses("has only the start of the state", (state) => ({ state: state.slice(0, -1) }));
      await refuses("has more after the state", (state) => ({ state: `${state}0` }));
      await refuses("has the state in capitals", (state) => ({ state: state.toUpperCase() }));
      await refuses("has neither a code nor an error", () => ({ code: undefined }));
      const error = t.random.name();
      const said = await refuses("is a refusal", () => ({
        code: undefined,
        error,
        error_description: "No.",
      }));
      t.match(said, containing(error), "The error for a refused sign-in");
      for (const state of [t.random.name(), undefined]) {
        const echo = await refuses("is a refusal without your state", () => ({
          code: undefined,
          error,
          state,
        }));
        t.assert(
          !echo.includes(error),
          "Your error repeats text from an answer that may be forged.",
        );
      }
    },
  },
  {
    id: "iss",
    title: "An answer from another issuer is refused",
    category: "security",
    points: 3,
    about: "10 checkAnswerer",
    rule: modern(
      `${AUTHORIZATION}/index#authorization-response-validation`,
      "iss is compared as it is, must be there if it was promised, and is checked before error.",
    ),
    nudge: "There are four cases: promised or not, and present or not.",
    outline: "If iss is null, throw if it was promised. Otherwise throw unless it is identical.",
    async run(t) {
      const other = `https://${t.random.plainName()}.test`;
      for (const promised of [true, false, undefined]) {
        const application = someApplication(t, promised);
        const own = application.issuer.issuer;
        const promise = promised ? "" : ", though no iss was promised";
        for (const iss of promised ? [own] : [own, undefined]) {
          const { form, error } = await signInWith(t, application, () => ({ iss }));
          const which = `${iss ? "with" : "without"} iss, from an issuer whose promise of one is ${promised}`;
          t.assert(form, `Your client refused an honest answer ${which}: ${error}.`);
        }
        const flaws = {
          "names another issuer": other,
          "has an empty iss": "",
          ...(promised && {
            "lacks the promised iss": undefined,
            "has a slash added to iss": `${own}/`,
            "has iss in capitals": own.toUpperCase(),
            "has only the start of iss": own.slice(0, -1),
            "has a port added to iss": `${own}:443`,
          }),
        };
        for (const [what, iss] of Object.entries(flaws)) {
          await expectUnredeemed(t, application, what + promise, () => ({ iss }));
        }
      }
      const error = t.random.name();
      for (const iss of [other, undefined]) {
        t.about = "10 codeFrom";
        const refusal = () => ({ iss, error, code: undefined });
        const said = await expectUnredeemed(
          t,
          someApplication(t, true),
          "is another issuer's",
          refusal,
        );
        t.assert(
          !said.includes(error),
          "Your error repeats text from an answer that may be forged.",
        );
      }
    },
  },
];

function someApplication(t: Tester, promisesIss?: boolean) {
  const issuer = metadataOf(`https://${t.random.plainName()}.test`, {
    authorization_response_iss_parameter_supported: promisesIss,
  });
  return {
    issuer,
    client: { client_id: t.random.name() },
    resource: "https://notes.test/mcp",
    scopes: [],
  };
}

/** Plays a sign-in whose answer is tampered with. Returns what the caller was told. */
async function expectUnredeemed(
  t: Tester,
  application: Application,
  what: string,
  changes: (state: string) => Fields,
) {
  t.transcript.cutAt(0);
  const { form, error = "" } = await signInWith(t, application, changes);
  t.assert(!form, `Your client asked for a token after an answer that ${what}.`);
  return error;
}
