import {
  checkGroup,
  contentWithText,
  exactly,
  inAnyOrder,
  legacy,
  oneOf,
  parseJson,
  show,
  textOf,
} from "../../../grader/author.ts";
import {
  expectDraft,
  expectHandover,
  expectNoTicket,
  expectTicket,
  readJson,
  ticketUri,
  withHelpdesk,
} from "./helpdesk-client.ts";

const CONTROL = legacy(
  "server/index",
  "The model controls tools, the application controls resources, and the user controls prompts.",
);

/** A MIME type in a list is optional, but it must not be another one. */
const listedAs = (type: string) => ({ mimeType: oneOf(undefined, type) });

export const helpdesk = checkGroup({ category: "primitives", points: 3, rule: CONTROL }, [
  {
    id: "desk-data",
    title: "queue_sizes and refund_policy are where they belong",
    about: "helpdesk.ts createHelpdesk",
    nudge: "Both are needed before the model is involved. Who asks for them?",
    outline: "registerResource(name, uri, { description }, read), and remove the two tools.",
    run: withHelpdesk(async (t, { server, placed, refundPolicy, tickets: [first, , closed] }) => {
      t.match(placed("queue_sizes"), listedAs("application/json"), "The listing of queue_sizes");
      t.match(placed("refund_policy"), listedAs("text/markdown"), "The listing of refund_policy");
      const uri = "helpdesk://refund_policy";
      const contents = [{ uri, mimeType: "text/markdown", text: refundPolicy }];
      t.match(await server.readResource(uri), { contents }, `The read of ${uri}`);

      const sizes = () => readJson(t, server, "helpdesk://queue_sizes");
      t.match(
        await sizes(),
        exactly({ [first.queue]: 2, [closed.queue]: 0 }),
        "The JSON of queue_sizes",
      );
      await server.callTool("close_ticket", { id: first.id });
      t.match(await sizes(), { [first.queue]: 1 }, "queue_sizes, after a ticket was closed,");
    }),
  },
  {
    id: "desk-ticket",
    title: "ticket is where it belongs, for any id",
    about: "helpdesk.ts createHelpdesk",
    nudge: "It takes an argument, but who decides that it is read?",
    outline:
      'new ResourceTemplate("helpdesk://ticket/{id}", { list: undefined }). ' +
      "Throw ResourceNotFoundError for an unknown id.",
    run: withHelpdesk(async (t, { server, placed, tickets }) => {
      t.match(placed("ticket"), listedAs("application/json"), "The listing of ticket");
      for (const ticket of tickets) await expectTicket(t, server, ticket);
      await expectNoTicket(t, server, ticketUri(t.random.name()));
      const [first, second] = tickets;
      await server.callTool("close_ticket", { id: first.id });
      await expectTicket(t, server, { ...first, open: false }, ", after it was closed,");
      await expectTicket(t, server, second, ", after another was closed,");
    }),
  },
  {
    id: "desk-workflows",
    title: "draft_reply and handover are where they belong",
    about: "helpdesk.ts createHelpdesk",
    nudge: "They do nothing but give instructions, and a person chooses when.",
    outline: "registerPrompt(name, { description, argsSchema }, get), with one user message.",
    run: withHelpdesk(async (t, { server, placed, tickets: [first, second, closed] }) => {
      const args = inAnyOrder([
        { name: "id", required: true },
        { name: "tone", required: oneOf(false, undefined) },
      ]);
      t.match(placed("draft_reply"), { arguments: args }, "The listing of draft_reply");
      t.match(placed("handover"), { arguments: oneOf(undefined, []) }, "The listing of handover");

      await expectDraft(t, server, first, t.random.text());
      await expectDraft(t, server, second);
      await expectDraft(t, server, closed);
      t.note("There is no such ticket.");
      await server.wire.error("prompts/get", {
        name: "draft_reply",
        arguments: { id: t.random.name() },
      });

      await expectHandover(t, server, [first, second]);
      await server.callTool("close_ticket", { id: first.id });
      await expectHandover(t, server, [second]);
    }),
  },
  {
    id: "desk-tools",
    title: "search_tickets and close_ticket are where they belong, with no others",
    points: 2,
    about: "helpdesk.ts createHelpdesk",
    nudge: "Ask who decides that it happens, and not whether it reads or writes.",
    outline: "Keep these two as they are, and remove every other tool.",
    run: withHelpdesk(async (t, { server, placed, toolNames, tickets }) => {
      const [first, ...others] = tickets;
      for (const [name, argument] of [
        ["search_tickets", "query"],
        ["close_ticket", "id"],
      ] as const) {
        const inputSchema = {
          properties: { [argument]: { type: "string" } },
          required: [argument],
        };
        t.match(placed(name), { inputSchema }, `The listing of ${name}`);
      }
      const expected = exactly(["close_ticket", "search_tickets"]);
      t.match(toolNames.toSorted(), expected, "The set of tools that the model must choose from");

      t.note("Closing a ticket twice is no error.");
      for (const { id } of [first, first]) {
        const confirmation = await server.mustSucceed("close_ticket", { id });
        t.match(confirmation, { content: contentWithText }, "The result of close_ticket");
      }
      const unknown = await server.callTool("close_ticket", { id: t.random.name() });
      t.match(unknown, { isError: true }, "The result of close_ticket, for an unknown id,");
      const closed = { ...first, open: false };
      for (const [query, found] of [
        [first.text.toUpperCase(), [closed]],
        [" ", [closed, ...others]],
        ["", [closed, ...others]],
        [t.random.text(), []],
      ] as const) {
        const { content } = await server.mustSucceed("search_tickets", { query });
        const what = `What search_tickets finds for ${show(query)}, after close_ticket,`;
        t.match(parseJson(textOf(content?.[0]?.text)), found, what);
      }
    }),
  },
]);
