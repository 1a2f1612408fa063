import {
  type Check,
  containing,
  exactly,
  inAnyOrder,
  including,
  type Json,
  legacy,
  oneOf,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { parseJson } from "../../../grader/engine/wire/json.ts";
import { atTheDesk } from "./desk-session.ts";

const CONTROL = legacy(
  "server/index",
  "The model controls tools, the application controls resources, and the user controls prompts.",
);

async function readJson(t: Tester, wire: Wire, uri: string): Promise<Json> {
  const result = await wire.result("resources/read", { uri });
  t.match(result, { contents: [{ uri, mimeType: "application/json" }] }, `The read of ${uri}`);
  return parseJson(result.contents[0].text);
}

function userSays(...parts: string[]) {
  const messages = parts.map((part) => ({ role: "user", content: { text: containing(part) } }));
  return { messages: including(...messages) };
}

export const helpdesk: Check[] = [
  {
    id: "desk-data",
    title: "queue_sizes and refund_policy are where they belong",
    category: "primitives",
    points: 3,
    rule: CONTROL,
    hints: {
      nudge: "Both are wanted before the model has seen a word. Who asks for them, then?",
      outline: "registerResource(name, uri, { description }, read), and remove the two tools.",
    },
    run: (t) =>
      atTheDesk(t, async ({ wire, placed, refundPolicy, tickets: [first, , closed] }) => {
        placed("queue_sizes");
        placed("refund_policy");
        const uri = "helpdesk://refund_policy";
        const contents = [{ uri, mimeType: "text/markdown", text: refundPolicy }];
        t.match(await wire.result("resources/read", { uri }), { contents }, `The read of ${uri}`);

        const sizes = () => readJson(t, wire, "helpdesk://queue_sizes");
        t.match(await sizes(), { [first.queue]: 2, [closed.queue]: 0 }, "The JSON of queue_sizes");
        await wire.result("tools/call", { name: "close_ticket", arguments: { id: first.id } });
        t.match(await sizes(), { [first.queue]: 1 }, "queue_sizes, after a ticket was closed,");
      }),
  },
  {
    id: "desk-ticket",
    title: "ticket is where it belongs, for any id",
    category: "primitives",
    points: 3,
    rule: CONTROL,
    hints: {
      nudge: "It takes an argument, but that does not make it the model's.",
      outline:
        'new ResourceTemplate("helpdesk://ticket/{id}", { list: undefined }). ' +
        "Throw ResourceNotFoundError for an unknown id.",
    },
    run: (t) =>
      atTheDesk(t, async ({ era, wire, placed, tickets }) => {
        placed("ticket");
        for (const ticket of tickets) {
          const read = await readJson(t, wire, `helpdesk://ticket/${ticket.id}`);
          t.match(read, ticket, "The JSON of the ticket");
        }
        const uri = `helpdesk://ticket/${t.random.name()}`;
        const code = era === "modern" ? -32602 : oneOf(-32602, -32002);
        t.match(await wire.error("resources/read", { uri }), { code }, "The error for no ticket");
      }),
  },
  {
    id: "desk-workflows",
    title: "draft_reply and handover are where they belong",
    category: "primitives",
    points: 3,
    rule: CONTROL,
    hints: {
      nudge: "They do nothing but give instructions, and a person chooses when.",
      outline: "registerPrompt(name, { description, argsSchema }, get), with one user message.",
    },
    run: (t) =>
      atTheDesk(t, async ({ wire, placed, tickets: [first, second] }) => {
        const args = inAnyOrder([
          { name: "id", required: true },
          { name: "tone", required: oneOf(false, undefined) },
        ]);
        t.match(placed("draft_reply"), { arguments: args }, "The listing of draft_reply");
        placed("handover");

        const get = (name: string, given: object) =>
          wire.result("prompts/get", { name, arguments: given });
        const tone = t.random.name();
        const what = "The result of draft_reply";
        t.match(await get("draft_reply", { id: first.id, tone }), userSays(first.text, tone), what);
        t.match(await get("draft_reply", { id: second.id }), userSays(second.text), what);
        t.match(await get("handover", {}), userSays(first.id, second.id), "The result of handover");
      }),
  },
  {
    id: "desk-tools",
    title: "search_tickets and close_ticket are where they belong, with no others",
    category: "primitives",
    points: 2,
    rule: CONTROL,
    hints: {
      nudge: "Ask who decides that it happens, and not whether it reads or writes.",
      outline: "These two stay as they are. Every other tool goes.",
    },
    run: (t) =>
      atTheDesk(t, async ({ wire, placed, toolNames, tickets: [first] }) => {
        placed("search_tickets");
        placed("close_ticket");
        const expected = exactly(["close_ticket", "search_tickets"]);
        t.match(toolNames.toSorted(), expected, "The set of tools that the model must choose from");

        const call = (name: string, args: object) =>
          wire.result("tools/call", { name, arguments: args });
        await call("close_ticket", { id: first.id });
        const unknown = await call("close_ticket", { id: t.random.name() });
        t.match(unknown, { isError: true }, "The result of close_ticket, for an unknown id,");
        const { content } = await call("search_tickets", { query: first.text });
        const what = "What search_tickets finds, after close_ticket,";
        t.match(parseJson(content?.[0]?.text), [{ ...first, open: false }], what);
      }),
  },
];
