import {
  awkwardIds,
  awkwardTexts,
  brief,
  type Check,
  INHERITED_NAMES,
  nearMisses,
  type Tester,
  type ToolCall,
} from "../../../grader/author.ts";
import { type Client, someAddresses, YES } from "./client.ts";
import { mustShow, SEND, SENDING } from "./confirming.ts";
import type * as Harness from "./harness.ts";
import { SUBMITTING } from "./mailbox.ts";
import { inEras, LIFETIME_MS, type Mailer, MODERN } from "./mailer.ts";

const CHECK = "check_addresses";
const MANY = 1100;
const UNUSUAL_ADDRESSES = [
  "Ann@Example.com",
  "ann@example.com",
  "ann+news@example.com",
  '"Lee, A\\nn" <lee@example.com>; b@example.com',
  "constructor",
  `${"long".repeat(80)}@example.com`,
];

/** Both slow tools take a long list. Its first steps show enough, so the call is then cancelled. */
async function startsLongLists(t: Tester, client: Client, mailer: Mailer): Promise<void> {
  const addresses = Array.from({ length: MANY }, (_, at) => `a${at}@example.com`);
  async function mustStart(call: ToolCall, progressToken: string): Promise<void> {
    for (const _done of [1, 2]) await (await mailer.nextJob("the next address's work")).finish();
    await client.mustHaveProgress(progressToken, 2, MANY);
    client.cancel(call);
    await t.settle();
  }
  t.about = "1 forEachAddress";
  mailer.hold();
  const checking = client.call(CHECK, { addresses }, { _meta: { progressToken: "checking" } });
  await mustStart(checking, "checking");

  t.about = "2 addDraftTools";
  const draft = await client.createDraft(addresses);
  t.about = "3";
  const sending = await client.askToSend(draft, { _meta: { progressToken: "sending" } });
  mustShow(t, sending, draft);
  mailer.hold();
  sending.answer(YES);
  await mustStart(sending, "sending");
}

export const awkward: Check[] = [
  {
    id: "unusual-tokens",
    title: "Every string and every integer is a progress token",
    category: "wire-fidelity",
    points: 1,
    about: "1 forEachAddress",
    awkward: true,
    rule: brief("A progress token is any string or integer, and comes back as it was."),
    nudge: "Which tokens does `if (progressToken)` take for none?",
    outline: "Compare the token with `undefined`, and do not convert it.",
    run: inEras(MODERN, ["1"], async (t, client) => {
      const tokens = awkwardIds(t).map((it) => ({ ...it, what: it.what.replace("id", "token") }));
      await t.eachAwkward(tokens, async (progressToken) => {
        const call = client.call(
          CHECK,
          { addresses: someAddresses(t, 1) },
          { _meta: { progressToken } },
        );
        await client.fields(call, {});
        await client.mustHaveProgress(progressToken, 1, 1);
      });
    }),
  },
  {
    id: "unusual-lists",
    title: "Empty lists, long lists and unusual texts work",
    category: "primitives",
    points: 1,
    about: "3",
    awkward: true,
    rule: brief("A list may be empty or long, and texts and addresses are kept exactly."),
    nudge: "Does your code shorten, trim or refuse anything?",
    outline:
      "Set no limits on the lists or the handles, and pass texts and addresses on as they are.",
    run: inEras(MODERN, SENDING, async (t, client, mailer) => {
      t.about = "1 addAddressTool";
      await t.awkward("an empty list", async () => {
        await client.fields(client.call(CHECK, { addresses: [] }), { unknown: [] });
        t.about = "2 addDraftTools";
        const draft = await client.readyDraft();
        for (const _twice of [1, 2]) {
          await mailer.pass(LIFETIME_MS - 1);
          await client.add(draft, []);
        }
      });
      t.about = "1 forEachAddress";
      await t.awkward("an address that occurs twice", async () => {
        const [addresses, progressToken] = [someAddresses(t, 2), t.random.name()];
        const args = { addresses: [...addresses, ...addresses] };
        await client.fields(client.call(CHECK, args, { _meta: { progressToken } }), {});
        // To look it up only once is fine.
        const total = client.wire.all({ params: { progressToken, total: 2 } }).length > 0 ? 2 : 4;
        await client.mustHaveProgress(progressToken, total, total);
      });
      const texts = [...awkwardTexts(t).map(({ value }) => value), ...UNUSUAL_ADDRESSES];
      t.about = "1 addAddressTool";
      await t.awkward("unusual addresses", async () => {
        await client.fields(client.call(CHECK, { addresses: texts }), { unknown: [] });
        for (const text of texts) mailer.unknown.add(text);
        await client.fields(client.call(CHECK, { addresses: texts }), { unknown: texts });
      });
      await t.awkward("30 unusual recipients and a long text", async () => {
        const text = `\uFEFF ${texts.join("\n")} `.padEnd(20_000, "-").concat(" end\n");
        const recipients = [...texts, ...someAddresses(t, 28 - texts.length)];
        const progressToken = t.random.name();
        t.about = "2 addDraftTools";
        const draft = await client.createDraft(recipients, text);
        await client.add(draft, ["ANN@example.com", client.user]);
        t.about = "3";
        const call = await client.askToSend(draft, { _meta: { progressToken } });
        mustShow(t, call, draft);
        await client.confirm(call, draft);
        await client.mustHaveProgress(progressToken, 30, 30);
        const empty = await client.createDraft(someAddresses(t, 1), "");
        await client.send(empty);
        await mailer.mustHaveSent("After this draft and one with an empty text", draft, empty);
      });
      await t.awkward(`${MANY} addresses`, () => startsLongLists(t, client, mailer));
      t.about = "2 create";
      await t.awkward(`${MANY} handles of one user`, async () => {
        const kept = await t.harness<typeof Harness>().countKept(MANY);
        t.match(kept, MANY, "With no time gone by, the number of handles that `get` accepts");
      });
    }),
  },
  {
    id: "near-misses",
    title: "Handles, tickets and users must match exactly",
    category: "security",
    points: 2,
    about: "2 get",
    awkward: true,
    rule: brief("Handles, tickets and the names of users are compared exactly."),
    nudge: "Do you trim, change case, match a prefix, or look names up in a plain object?",
    outline: "Keep entries in a Map, and compare owners with `===`.",
    run: inEras(MODERN, [...SENDING, ...SUBMITTING], async (t, client, mailer) => {
      const draft = await client.readyDraft();
      const { ticket } = await client.askToConnect();
      const others = [...INHERITED_NAMES, { what: "an empty text", value: "" }];
      await t.eachAwkward([...nearMisses(draft.draft_id), ...others], async (id) => {
        for (const name of ["add_recipients", SEND]) {
          const addresses = name === SEND ? undefined : [];
          await client.toolError(
            client.call(name, { draft_id: id, addresses }),
            "There is no such draft",
          );
        }
      });
      await t.eachAwkward(nearMisses(client.user).slice(0, 5), async (user) => {
        const other = await mailer.connect("modern", user);
        await other.refusesHandle("add_recipients", draft.draft_id, "The draft is another user's");
      });
      t.about = "5";
      await t.eachAwkward([...nearMisses(ticket), ...others], (it) =>
        mailer.mustNotSave(it, client.user, "There is no such ticket"),
      );
      await t.eachAwkward([...nearMisses(client.user), ...others], (visitor) =>
        mailer.mustNotSave(ticket, visitor, "The link is another user's"),
      );
      await t.eachAwkward(
        [...INHERITED_NAMES, { what: 'a user "undefined"', value: "undefined" }],
        async (user) => {
          const other = await mailer.connect("modern", user);
          await other.add(await other.readyDraft(0));
          const link = await other.askToConnect();
          await mailer.mustNotSave(link.ticket, undefined, "Nobody is signed in");
          await mailer.mustSave(link.ticket, user);
        },
      );
      await client.send(draft);
      await t.awkward("a user's name with capitals, spaces and signs", async () => {
        const other = await mailer.connect("modern", " Zoe\u0308/A:b|c@Example.com ");
        t.about = "3";
        const theirs = await other.readyDraft(1);
        await other.send(theirs);
        await mailer.mustHaveSent("After this user's yes", draft, theirs);
        t.about = "5";
        await mailer.mustSave((await other.askToConnect()).ticket, other.user, "");
      });
    }),
  },
];
