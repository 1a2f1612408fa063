import {
  accept,
  anyObject,
  brief,
  type Check,
  DECLINE,
  DISMISS,
  fieldsOf,
  including,
  itemsOf,
  matches,
  modern,
  parseJson,
  show,
  textOf,
} from "../../../grader/author.ts";
import { someAddresses, YES } from "./client.ts";
import { SEND } from "./confirming.ts";
import { BOTH, inEras, LEGACY, LIFETIME_MS, MODERN, PAGE } from "./mailer.ts";
import { mustBeRandom, mustNotName } from "./randomness.ts";

const CONNECT = "connect_mailbox";
/** A ticket is a handle, so TODO 2 is needed too. */
const ASKING = ["2", "4"];
export const SUBMITTING = [...ASKING, "5"];

export const mailbox: Check[] = [
  {
    id: "link-given",
    title: "connect_mailbox asks in URL mode, and never with a form",
    category: "security",
    points: 2,
    about: "4",
    rule: modern(
      "client/elicitation#user-interaction-model",
      "A server asks for a password in URL mode, and never in form mode.",
    ),
    nudge: "A tool with no `inputSchema` gets the context as its first parameter.",
    outline:
      "Return `inputRequired` with `inputRequired.elicitUrl({ message, url: mail.linkFor(tickets.create(user, true)) })`.",
    run: inEras(BOTH, ASKING, async (t, client, mailer) => {
      const { inputSchema } = await client.mustDescribe(CONNECT, {});
      const [argument] = Object.keys(fieldsOf(inputSchema?.properties));
      t.assert(!argument, `${CONNECT} should have no arguments, but has ${show(argument)}.`);
      const { url } = await client.askToConnect();
      t.match(url.origin + url.pathname, PAGE, "The page that the link leads to");
      mustNotName(t, url.href, client.user, "The link");

      const formsOnly = await mailer.connect(client.era, client.user, { elicitation: {} });
      const response = await formsOnly.call(CONNECT).response("This client cannot open a link");
      const succeeds = "The user could not be asked, so the call should fail.";
      t.assert(response.error || response.result?.isError, succeeds, response);
      await mailer.remote.setConnected(client.user, true);
      await formsOnly.fields(formsOnly.call(CONNECT), { connected: true }, "The user is connected");
    }),
  },
  {
    id: "accept-is-not-done",
    title: "Only the mail service knows whether the user is connected",
    category: "permission-gating",
    points: 2,
    about: "4",
    rule: brief("After any answer the call ends, with `connected` as the mail service has it."),
    nudge: "`accept` means that the user agreed to open the link. Did they finish there?",
    outline:
      "Test `mail.isConnected(user)` first, in every round. Otherwise ask if the answer is missing, and give `connected: false` if it is there.",
    run: inEras(BOTH, ASKING, async (t, client, mailer) => {
      await mailer.remote.setConnected(t.random.name(), true);
      for (const answer of [accept(), DECLINE, DISMISS]) {
        const { call } = await client.askToConnect();
        call.answer(answer);
        await client.fields(call, { connected: false }, `The user answered ${answer.action}`);
      }
      const open = [];
      for (const answer of [accept(), DECLINE, DISMISS]) {
        open.push({ answer, ...(await client.askToConnect()) });
      }
      t.note("the user finishes on the page");
      await mailer.remote.setConnected(client.user, true);
      for (const { call, answer } of open) {
        call.answer(answer);
        await client.fields(call, { connected: true }, "The user has connected");
      }
      await client.fields(client.call(CONNECT), { connected: true }, "The user is connected");
      await (await mailer.connect(client.era, t.random.name())).askToConnect();
      t.note("the mail service disconnects the user");
      await mailer.remote.setConnected(client.user, false);
      await client.askToConnect();
    }),
  },
  {
    id: "tickets-random",
    title: "A ticket cannot be guessed",
    category: "security",
    points: 1,
    about: "4",
    rule: brief("A ticket is a handle: it is random, and names no user."),
    nudge: "Signed text can still be read. What do you have that makes handles?",
    outline: "Take the ticket from `tickets.create(user, true)`.",
    async run(t) {
      t.relevantTodos = ASKING;
      await mustBeRandom(t, "ticket", async (client) => (await client.askToConnect()).ticket);
    },
  },
  {
    id: "results-readable",
    title: "Every result has its fields as text too, and fits its outputSchema",
    category: "primitives",
    points: 1,
    about: "4",
    rule: brief(
      "A result's fields are also in a text block, as JSON. An `outputSchema` allows all of them.",
    ),
    nudge: "`z.object` lists a schema that forbids other keys, and official clients enforce it.",
    outline: "Build every result with `toolResult`, and put each of its fields into the schema.",
    run: inEras(MODERN, ["1", "2", "3", "4"], async (t, client, mailer) => {
      async function read(about: string, name: string, args: object, answer: object = DECLINE) {
        t.about = about;
        const call = client.call(name, args);
        const { result } = await call.finish(() => answer);
        const fields = await client.fields(call, anyObject);
        const { outputSchema } = fieldsOf(await client.mustList("tools", name));
        const extra = Object.keys(fields).find((key) => !outputSchema?.properties?.[key]);
        const forbidden = `The outputSchema of ${name} forbids the key ${show(extra)}, so an official client throws this result away.`;
        t.assert(!extra || outputSchema?.additionalProperties !== false, forbidden, result);
        const texts = itemsOf(result?.content).map((block) => parseJson(textOf(block?.text)));
        const hidden = `The result of ${name} has no text block with its fields as JSON. Many hosts show the model only the text.`;
        t.assert(matches(texts, including(fields)), hidden, result);
      }
      const addresses = someAddresses(t, 2);
      const { draft_id } = await client.readyDraft(0);
      mailer.unknown.add(addresses[0]);
      await read("1 addAddressTool", "check_addresses", { addresses });
      await read("1 addAddressTool", "check_addresses", { addresses: [] });
      await read("2 addDraftTools", "create_draft", { text: t.random.text() });
      await read("2 addDraftTools", "add_recipients", { draft_id, addresses });
      for (const answer of [DECLINE, YES]) await read("3", SEND, { draft_id }, answer);
      for (const answer of [DECLINE, accept()]) await read("4", CONNECT, {}, answer);
      await mailer.remote.setConnected(client.user, true);
      await read("4", CONNECT, {});
    }),
  },
  {
    id: "password-saved",
    title: "The link's own user connects, before or after the call ends",
    category: "primitives",
    points: 2,
    about: "5",
    rule: brief("submitPassword saves the password for the user whose link it is."),
    nudge: "A client answers `accept` as it opens the link, long before the user has typed.",
    outline:
      "If `tickets.get(visitor, ticket)` finds it, call `mail.savePassword(visitor, password)` and return true.",
    run: inEras(LEGACY, SUBMITTING, async (t, client, mailer) => {
      const other = await mailer.connect(client.era, t.random.name());
      const [slow, quick] = [await client.askToConnect(), await other.askToConnect()];
      slow.call.answer(accept());
      await slow.call.next();
      const spare = await client.askToConnect();
      const secret = t.random.plainName();
      await mailer.mustSave(
        slow.ticket,
        client.user,
        ` ${secret} ÉE\u0301&"\\${"x".repeat(300)}\t`,
      );
      await mailer.mustSave(quick.ticket, other.user, `${secret}2`);
      quick.call.answer(accept());
      await other.fields(quick.call, { connected: true }, "The user has connected");
      await client.call(CONNECT).next();
      const heard = [...client.wire.heard, ...other.wire.heard];
      const leak = heard.find((message) => JSON.stringify(message).includes(secret));
      t.assert(!leak, "This message gives the password to the client.", leak);
      // To give a user the same link again is fine.
      if (spare.ticket === slow.ticket) return;
      t.note("the user, who is now connected, closes the client and opens their second link");
      await client.close();
      await mailer.mustSave(spare.ticket, client.user);
    }),
  },
  {
    id: "who-opened",
    title: "A link works only for the user for whom it was made",
    category: "security",
    points: 3,
    about: "5",
    rule: modern(
      "client/elicitation#phishing",
      "The server verifies that whoever opens the link is the user who started the elicitation.",
    ),
    nudge: "To have the ticket shows only that someone has seen the link. Who is signed in?",
    outline:
      "Return false if `visitor` is undefined, or if `tickets.get(visitor, ticket)` finds nothing. Delete the ticket only after that.",
    run: inEras(MODERN, SUBMITTING, async (t, client, mailer) => {
      const { ticket } = await client.askToConnect();
      const other = await mailer.connect("legacy", t.random.name());
      await mailer.mustNotSave(ticket, other.user, "The link is another user's");
      await other.askToConnect();
      await mailer.mustNotSave(
        ticket,
        other.user,
        "The visitor has a link, but this is another user's",
      );
      await mailer.mustNotSave(ticket, undefined, "Nobody is signed in");
      for (const visitor of [client.user, undefined]) {
        await mailer.mustNotSave(t.random.name(), visitor, "The ticket is made up");
      }
      const { draft_id } = await client.readyDraft(0);
      await mailer.mustNotSave(draft_id, client.user, "The ticket is a draft's handle");
      await client.refusesHandle("add_recipients", ticket, "A ticket is no draft's handle");
      await mailer.mustSave(ticket, client.user);
    }),
  },
  {
    id: "ticket-ends",
    title: "A link works once, and for 30 minutes",
    category: "security",
    points: 1,
    about: "5",
    rule: brief("A ticket works once, and expires 30 minutes after it was made."),
    nudge: "The link stays in the browser's history.",
    outline: "Call `tickets.delete(ticket)` when you save the password. `get` knows the lifetime.",
    run: inEras(MODERN, SUBMITTING, async (t, client, mailer) => {
      const other = await mailer.connect("legacy", t.random.name());
      const [early, late] = [await client.askToConnect(), await other.askToConnect()];
      await mailer.pass(LIFETIME_MS - 1);
      late.call.answer(accept());
      await late.call.next();
      await mailer.mustNotSave(late.ticket, client.user, "The link is another user's");
      await mailer.mustSave(early.ticket, client.user);
      await mailer.mustNotSave(early.ticket, client.user, "The link has been used");
      await mailer.remote.setConnected(client.user, false);
      await mailer.mustNotSave(
        early.ticket,
        client.user,
        "The link was used before the user disconnected",
      );
      await mailer.pass(1);
      await mailer.mustNotSave(late.ticket, other.user, "The link is 30 minutes old");
      await mailer.mustSave((await other.askToConnect()).ticket, other.user);
    }),
  },
];
