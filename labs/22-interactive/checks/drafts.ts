import { anyText, brief, type Check, containing, show } from "../../../grader/author.ts";
import { someAddresses, textIn } from "./client.ts";
import { inEras, LEGACY, LIFETIME_MS, MODERN } from "./mailer.ts";
import { mustBeRandom } from "./randomness.ts";

const ADD = "add_recipients";

export const drafts: Check[] = [
  {
    id: "drafts-described",
    title: "The draft tools are described, with the lifetime of a draft",
    category: "primitives",
    points: 1,
    about: "2 addDraftTools",
    rule: brief(
      'Both tools and their arguments are described, and create_draft says "30 minutes".',
    ),
    nudge: "How can the model know that a draft will not wait until tomorrow?",
    outline: 'Write "A draft expires 30 minutes after its last change" into the description.',
    run: inEras(MODERN, ["2"], async (t, client) => {
      const { description } = await client.mustDescribe("create_draft", { text: "string" });
      const silent = `The description of create_draft should say "30 minutes". It is ${show(description, 300)}.`;
      t.assert(/\b30[\s-]*min/i.test(String(description)), silent);
      await client.mustDescribe(ADD, { draft_id: "string", addresses: "array" });
    }),
  },
  {
    id: "drafts-kept",
    title: "Each handle leads to its own draft, also from a new connection",
    category: "primitives",
    points: 3,
    about: "2 addDraftTools",
    rule: brief("A draft keeps its recipients in order, for every connection of its owner."),
    nudge: "Where is a draft between two calls? Does the model get to read its handle?",
    outline:
      "`create` sets an entry under `randomUUID()`. `create_draft` returns `toolResult({ draft_id })`. `add_recipients` pushes onto the list of the draft that `findDraft` gives.",
    run: inEras(LEGACY, ["2"], async (t, client, mailer) => {
      const text = t.random.text();
      const call = client.call("create_draft", { text });
      const { draft_id } = await client.fields(call, { draft_id: anyText });
      const { result } = await call.response("It has ended");
      t.match(textIn(result), containing(draft_id), "The text that the model reads");

      const first = { draft_id, from: client.user, text, recipients: [] };
      const second = await client.createDraft([], text);
      await client.add(first, someAddresses(t, 3));
      await client.add(second, someAddresses(t, 2));
      await client.add(first, someAddresses(t, 2));
      await client.close();
      t.note("the client closes its connection");
      await (await mailer.connect(client.era)).add(second);
      await mailer.mustHaveSent("While drafts are only being written");
    }),
  },
  {
    id: "unknown-handle",
    title: "An unknown handle is a tool error that says how to start again",
    category: "error-codes",
    points: 1,
    about: "2 findDraft",
    rule: brief("A handle that does not work gives a tool error that names `create_draft`."),
    nudge: "The model has lost its draft. What does it need to read?",
    outline: "If `drafts.get` gives undefined, throw an Error that names `create_draft`.",
    run: inEras(LEGACY, ["2"], async (t, client) => {
      const draft = await client.readyDraft();
      await client.refusesHandle(ADD, t.random.name(), "There is no such draft");
      await client.add(draft);
    }),
  },
  {
    id: "draft-owner",
    title: "To another user, a draft does not exist",
    category: "security",
    points: 3,
    about: "2 get",
    rule: brief(
      "Another user's handle gets the same error as an unknown one, and changes nothing.",
    ),
    nudge: "Bob has read Alice's handle in a log. What can he do or learn with it?",
    outline:
      "In `get`, compare the entry's owner with the user. Throw one and the same error whatever the cause, and change nothing before that.",
    run: inEras(MODERN, ["2"], async (t, client, mailer) => {
      const draft = await client.readyDraft();
      const { draft_id } = draft;
      const other = await mailer.connect(client.era, t.random.name());
      const own = await other.readyDraft();
      await other.refusesForeign(ADD, draft);
      const claim = { user: client.user, owner: client.user };
      const args = { draft_id, addresses: someAddresses(t, 1), ...claim };
      await other.toolError(
        other.call(ADD, args, { _meta: claim }),
        "The caller only claims to be the owner",
      );
      await client.refusesHandle(ADD, own.draft_id, "The draft is another user's");
      await client.add(draft);
      await other.add(own);
      await mailer.pass(LIFETIME_MS);
      await other.refusesForeign(ADD, draft);
    }),
  },
  {
    id: "draft-lifetime",
    title: "A draft expires 30 minutes after its last change",
    category: "lifecycle",
    points: 3,
    about: "2 get",
    rule: brief(
      "By `mail.now()`, a draft has expired once 30 minutes have passed since its last change.",
    ),
    nudge: "Which clock do you read? Which calls start the 30 minutes again, and which must not?",
    outline:
      "Store `this.now() + LIFETIME_MS`, and accept a handle only while `this.now() < expiresAt`. `add_recipients` calls `drafts.renew` after it has found the draft.",
    run: inEras(MODERN, ["2"], async (t, client, mailer) => {
      const expired = "The draft's last change was 30 minutes ago";
      const other = await mailer.connect("legacy", t.random.name());
      const [changed, untouched] = [await client.readyDraft(), await client.createDraft()];
      await mailer.pass(LIFETIME_MS - 1);
      const younger = await client.createDraft();
      await client.add(changed);
      await other
        .call(ADD, { draft_id: untouched.draft_id, addresses: someAddresses(t, 1) })
        .next();
      await mailer.pass(1);
      await client.refusesHandle(ADD, untouched.draft_id, expired);
      await client.refusesHandle(ADD, untouched.draft_id, `${expired}, and a refused call is none`);
      await mailer.pass(LIFETIME_MS - 2);
      await client.createDraft();
      await client.add(changed);
      await client.add(younger);
      await mailer.pass(LIFETIME_MS);
      await client.refusesHandle(ADD, changed.draft_id, expired);
    }),
  },
  {
    id: "handles-random",
    title: "A handle cannot be guessed",
    category: "security",
    points: 1,
    about: "2 create",
    rule: brief("A handle has at least 16 random characters from node:crypto, and names no user."),
    nudge: "Could someone who has seen one handle work out the next?",
    outline: "Use `randomUUID()`, and add nothing to it.",
    async run(t) {
      t.relevantTodos = ["2"];
      await mustBeRandom(
        t,
        "handle",
        async (client) => (await client.createDraft([], "Hi")).draft_id,
      );
    },
  },
];
