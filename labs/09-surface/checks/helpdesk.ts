import {
  type Check,
  containing,
  exactly,
  inAnyOrder,
  including,
  type Json,
  legacy,
  type OpenedServer,
  oneOf,
  parseJson,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { withHelpdesk } from "./helpdesk-client.ts";

const CONTROL = legacy(
  "server/index",
  "The model controls tools, the application controls resources, and the user controls prompts.",
);

async function readJson(t: Tester, server: OpenedServer, uri: string): Promise<Json> {
  const result = await server.readResource(uri);
  t.match(result, { contents: [{ uri, mimeType: "application/json" }] }, `The read of ${uri}`);
  return parseJson(textOf(result.contents?.[0]?.text));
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
    about: "helpdesk.ts createHelpdesk",
    rule: CONTROL,
    hints: {
      nudge: "Both are wanted before the model has seen a word. Who asks for them, then?",
      outline: "registerResource(name, uri, { description }, read), and remove the two tools.",
    },
    run: withHelpdesk(async (t, { server, placed, refundPolicy, tickets: [first, , closed] }) => {
      placed("queue_sizes");
      placed("refund_policy");
      const uri = "helpdesk://refund_policy";
      const contents = [{ uri, mimeType: "text/markdown", text: refundPolicy }];
      t.match(await server.readResource(uri), { contents }, `The read of ${uri}`);

      const sizes = () => readJson(t, server, "helpdesk://queue_sizes");
      t.match(await sizes(), { [first.queue]: 2, [closed.queue]: 0 }, "The JSON of queue_sizes");
      await server.callTool("close_ticket", { id: first.id });
      t.match(await sizes(), { [first.queue]: 1 }, "queue_sizes, after a ticket was closed,");
    }),
  },
  {
    id: "desk-ticket",
    title: "ticket is where it belongs, for any id",
    category: "primitives",
    points: 3,
    about: "helpdesk.ts addResources",
    rule: CONTROL,
    hints: {
      nudge: "It takes an argument, but that does not make it the model's.",
      outline:
        'new ResourceTemplate("helpdesk://ticket/{id}", { list: undefined }). ' +
        "Throw ResourceNotFoundError for an unknown id.",
    },
    run: withHelpdesk(async (t, { server, placed, tickets }) => {
      placed("ticket");
      for (const ticket of tickets) {
        const read = await readJson(t, server, `helpdesk://ticket/${ticket.id}`);
        t.match(read, ticket, "The JSON of the ticket");
      }
      const uri = `helpdesk://ticket/${t.random.name()}`;
      const code = server.era === "modern" ? -32602 : oneOf(-32602, -32002);
      const error = await server.wire.error("resources/read", { uri });
      t.match(error, { code }, "The error for no ticket");
    }),
  },
  {
    id: "desk-workflows",
    title: "draft_reply and handover are where they belong",
    category: "primitives",
    points: 3,
    about: "helpdesk.ts addPrompts",
    rule: CONTROL,
    hints: {
      nudge: "They do nothing but give instructions, and a person chooses when.",
      outline: "registerPrompt(name, { description, argsSchema }, get), with one user message.",
    },
    run: withHelpdesk(async (t, { server, placed, tickets: [first, second] }) => {
      const args = inAnyOrder([
        { name: "id", required: true },
        { name: "tone", required: oneOf(false, undefined) },
      ]);
      t.match(placed("draft_reply"), { arguments: args }, "The listing of draft_reply");
      placed("handover");

      const draft = (args: object) => server.getPrompt("draft_reply", args);
      const tone = t.random.name();
      const what = "The result of draft_reply";
      t.match(await draft({ id: first.id, tone }), userSays(first.text, tone), what);
      t.match(await draft({ id: second.id }), userSays(second.text), what);
      const handover = await server.getPrompt("handover", {});
      t.match(handover, userSays(first.id, second.id), "The result of handover");
    }),
  },
  {
    id: "desk-tools",
    title: "search_tickets and close_ticket are where they belong, with no others",
    category: "primitives",
    points: 2,
    about: "helpdesk.ts addTools",
    rule: CONTROL,
    hints: {
      nudge: "Ask who decides that it happens, and not whether it reads or writes.",
      outline: "These two stay as they are. Every other tool goes.",
    },
    run: withHelpdesk(async (t, { server, placed, toolNames, tickets: [first] }) => {
      placed("search_tickets");
      placed("close_ticket");
      const expected = exactly(["close_ticket", "search_tickets"]);
      t.match(toolNames.toSorted(), expected, "The set of tools that the model must choose from");

      await server.callTool("close_ticket", { id: first.id });
      const unknown = await server.callTool("close_ticket", { id: t.random.name() });
      t.match(unknown, { isError: true }, "The result of close_ticket, for an unknown id,");
      const { content } = await server.callTool("search_tickets", { query: first.text });
      const what = "What search_tickets finds, after close_ticket,";
      t.match(parseJson(textOf(content?.[0]?.text)), [{ ...first, open: false }], what);
    }),
  },
];
