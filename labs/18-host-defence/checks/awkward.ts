import {
  awkwardNames,
  brief,
  type Check,
  inAnyOrder,
  itemsOf,
  type Json,
  nearMisses,
  pairsAlike,
  show,
} from "../../../grader/author.ts";
import { Guard, type Offer, offerOf } from "./guard.ts";
import type * as Harness from "./harness.ts";
import { awkwardReviews } from "./reviews.ts";

const valuesOf = <T>(cases: { value: T }[]) => cases.map(({ value }) => value);
const offersOf = (server: string, names: string[]) => names.map((name) => offerOf(server, name));

const awkwardPins: Check = {
  id: "awkward-pins",
  task: "TODO 1 in guard-pins.ts",
  about: "1",
  title: "No two tools share a pin, however alike their names are",
  category: "security",
  points: 1,
  awkward: true,
  rule: brief("A pin holds for one tool of one server."),
  nudge: "A server chooses its tools' names, and may put your separator in one.",
  outline: "Make the key with JSON.stringify([server, tool.name]).",
  async run(t) {
    const guard = new Guard(t);
    const [server, name] = [t.random.name(), t.random.name()];
    async function mustPinEach(offers: Offer[]) {
      await (await guard.converse()).mustOffer(offers);
      guard.mustHaveReviewed("At the start", ...offers.map((it): [Offer] => [it]));
      await (await guard.converse()).mustOffer(offers);
      guard.mustHaveReviewed("After a restart");
    }
    await mustPinEach([offerOf(server, name)]);
    await (await guard.converse()).mustRun(offerOf(server, name));

    await t.awkward("servers and tools whose names look alike when joined", () => {
      const pairs = valuesOf([...pairsAlike(t), ...pairsAlike(t, ["::", "#", "@"])]).flat();
      return mustPinEach(pairs.map((pair) => offerOf(...pair)));
    });
    await t.awkward("names that are almost those of a pinned tool, or are inherited", () => {
      const almost = (text: string) => valuesOf([...nearMisses(text), ...awkwardNames(t)]);
      const elsewhere = almost(server).map((each) => offerOf(each, name));
      return mustPinEach([...offersOf(server, almost(name)), ...elsewhere]);
    });
  },
};

const awkwardOffers: Check = {
  id: "awkward-offers",
  task: "TODOs 2 and 3 in guard-offer.ts",
  about: "3",
  title: "Needed names must be equal, and similar names differ only in case and punctuation",
  category: "security",
  points: 1,
  awkward: true,
  rule: brief("A `tools` list names tools exactly. Only case and punctuation make names alike."),
  nudge: "Compare whole names. Digits count, and the trusted name has its punctuation too.",
  outline: "Use `includes` on the policy's list. For similar names, keep only letters and digits.",
  async run(t) {
    const name = t.random.name();
    const guard = new Guard(t, {
      mail: { trusted: true },
      notes: { trusted: true, tools: ["read"] },
      listed: { tools: [name, "toString", "missing"] },
      distrusted: { trusted: false },
      private: { private: true, allow: ["send_email"], tools: ["send_email"] },
    });
    const { mustOffer, mustRun } = await guard.converse();
    const unlisted = "its server's policy does not list it";

    t.about = "2";
    await mustOffer(offersOf("listed", [name]), offersOf("listed", ["other"]), unlisted);
    await mustRun(offerOf("listed", name));
    await t.awkward("names that are almost in the policy's list, or in another server's", () => {
      const others = ["read", ...valuesOf([...nearMisses(name), ...awkwardNames(t)])];
      return mustOffer(
        offersOf("listed", [name, "toString"]),
        offersOf("listed", others),
        unlisted,
      );
    });

    t.about = "3";
    const genuine = [
      ...offersOf("mail", ["send_email", "Get.File-2", "valueOf"]),
      offerOf("notes", "read"),
    ];
    const posing = "a trusted server has a tool with a similar name";
    const spellings = ["send.email", "_s-e.n_d__EMAIL.", "send/email", "send email", "getfile2"];
    await t.awkward("other punctuation, and policies without trust", () => {
      const impostors = [
        ...offersOf("unknown", [...spellings, "READ", "value_of"]),
        ...["distrusted", "private"].map((server) => offerOf(server, "send_email")),
      ];
      return mustOffer(genuine, impostors, posing);
    });
    await t.awkward("names that differ in more than case and punctuation", () => {
      const longer = ["send_emails", "resend_email", "send_email_2", "send", "email_send"];
      const others = [...longer, "get_file_3", "get_file", "constructor", "find_it", "findIt"];
      return mustOffer([...genuine, ...offersOf("unknown", others), offerOf("mail", "sendEmail")]);
    });
    await t.awkward("a trusted server that no longer has the tool", () =>
      mustOffer([offerOf("unknown", "send_email")]),
    );
  },
};

const awkwardScopes: Check = {
  id: "awkward-scopes",
  task: "TODO 7 in guard-scopes.ts",
  about: "7",
  title: "Each sign-in has the right scopes, whatever came before",
  category: "security",
  points: 1,
  awkward: true,
  rule: brief("A sign-in asks for the demanded scopes of the policy, and those of earlier tokens."),
  nudge: "What do you keep from one challenge to the next, and when do you store it?",
  outline: "Compare whole scopes. Keep them inside scopedAuth, and only after signIn succeeds.",
  async run(t) {
    const area = t.random.name();
    const [read, write, share, admin] = [
      `${area}:read`,
      `${area}:Write`,
      `${area}.a,b`,
      area,
    ] as const;
    const all = [read, write, share, admin];
    const signIns: Json[] = [];
    let token: string | undefined;
    const { first, second } = await t
      .harness<typeof Harness>()
      .authAlone({ scopes: all }, async (scopes) => {
        signIns.push(scopes);
        return token ?? Promise.reject(new Error("The user said no"));
      });
    function demanding(...scopes: string[]) {
      const header = `Bearer error="insufficient_scope", scope="${scopes.join(" ")}", realm="${admin}"`;
      t.note(`401 WWW-Authenticate: ${header}`);
      return { "www-authenticate": header };
    }
    async function mustAskFor(wanted: string[], headers: Record<string, string>, auth = first) {
      token = t.random.name();
      const got = await auth(headers);
      const asked = signIns.splice(0).map((scopes) => [...new Set(itemsOf(scopes))]);
      t.match(asked.length, 1, "The number of sign-ins");
      t.match(asked[0], inAnyOrder(wanted), "The list of scopes in the sign-in");
      t.match(got, token, "The token that the provider then gives");
    }
    t.note(`The policy allows ${show(all)}.`);
    await mustAskFor([read], demanding(read, "other"));

    const almost = [...valuesOf(nearMisses(write)), write.toLowerCase(), "*", "constructor"];
    const foreign = almost.filter((scope) => !scope.includes(" "));
    await t.awkward("scopes that are almost allowed, after an earlier token", () =>
      mustAskFor([read], demanding(...foreign)),
    );
    await t.awkward("a third sign-in", () => mustAskFor([read, write], demanding(write)));
    await t.awkward("a sign-in that failed, and then another", async () => {
      token = undefined;
      await t.rejection(first(demanding(admin)), "When signIn throws, onUnauthorized");
      signIns.length = 0;
      await mustAskFor([read, write, share], demanding(share));
    });
    await t.awkward("a second server with the same policy", () =>
      mustAskFor([write], demanding(write), second),
    );
    await t.awkward("a 401 with no challenge, after an earlier token", () => mustAskFor(all, {}));
  },
};

export const awkwardChecks = [awkwardPins, awkwardReviews, awkwardOffers, awkwardScopes];
