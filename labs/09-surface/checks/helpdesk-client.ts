// A client of the student's help desk, which finds out where each feature has been put.

import {
  anyText,
  exactly,
  fieldsOf,
  including,
  type Json,
  type JsonObject,
  type ListName,
  type OpenedServer,
  oneOf,
  openServer,
  parseJson,
  startServer,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import type { Ticket } from "../desk.ts";

/** Where each feature belongs, and the reason that the brief gives. */
const FEATURES = {
  search_tickets: ["tool", "the model looks for similar cases when it sees the need"],
  close_ticket: ["tool", "the model closes a ticket once the problem is solved"],
  queue_sizes: ["resource", "the application shows it in a sidebar"],
  refund_policy: ["resource", "the application puts it into every conversation"],
  ticket: ["resource", "the application attaches the ticket that is on the screen"],
  draft_reply: ["prompt", "a person picks it from a menu"],
  handover: ["prompt", "a person starts it at the end of a shift"],
} as const;
type Feature = keyof typeof FEATURES;

export const PART_TWO = "Part 2 of the brief, in helpdesk.ts";

const CONTROLLERS = { tool: "the model", resource: "the application", prompt: "the user" };

type Helpdesk = Awaited<ReturnType<typeof openHelpdesk>>;

/** Talks to a fresh help desk in both eras. */
export function withHelpdesk(talk: (t: Tester, desk: Helpdesk) => Promise<void>) {
  return async (t: Tester) => {
    await t.transcript.routine(async () =>
      talk(t, await openHelpdesk(t, (wire) => openServer(t, wire, "legacy"))),
    );
    await talk(t, await openHelpdesk(t, (wire) => openServer(t, wire, "modern")));
  };
}

/** `moreIds` are those of further open tickets. */
export async function openHelpdesk(
  t: Tester,
  open: (wire: Wire) => Promise<OpenedServer>,
  moreIds: string[] = [],
) {
  const ticket = (queue: string, open: boolean): Ticket => {
    return { id: t.random.name(), queue, text: t.random.text(), open };
  };
  const [busy, quiet] = [t.random.name(), t.random.name()];
  const tickets = [ticket(busy, true), ticket(busy, true), ticket(quiet, false)] as const;
  const more = moreIds.map((id) => ({ ...ticket(busy, true), id }));
  const refundPolicy = `# ${t.random.text()}\n`;

  const server = await open(
    await startServer(t, [refundPolicy, JSON.stringify([...tickets, ...more])]),
  );
  const lists = await t.transcript.routine(() => listAll(server));

  /** The feature's entry in its list. Fails unless it is offered as the right primitive alone. */
  function placed(feature: Feature): JsonObject {
    const [home, reason] = FEATURES[feature];
    const uri = `helpdesk://${feature}${feature === "ticket" ? "/{id}" : ""}`;
    const address = (entry: JsonObject) => textOf(entry.uriTemplate ?? entry.uri ?? entry.name);
    const find = (entries: JsonObject[]) =>
      entries.find((it) => [feature, uri].includes(address(it)));
    // A resource that should not be one may be under any URI.
    const findCopy = (entries: JsonObject[]) =>
      entries.find((it) => it.name === feature || address(it).split(/[/{?]/)[2] === feature);

    for (const [primitive, controller] of Object.entries(CONTROLLERS)) {
      if (primitive === home || !findCopy(lists[primitive as typeof home])) continue;
      t.fail(`${feature} is a ${primitive}, which ${controller} controls. But ${reason}.`);
    }
    const entry = find(lists[home]);
    if (!entry) {
      const offered = Object.values(lists).flat().map(address).join(", ") || "nothing";
      t.fail(`${feature} is not listed under the name that the brief gives. Listed: ${offered}.`);
    }
    const isMisplaced = feature === "ticket" ? !entry.uriTemplate : entry.uriTemplate;
    const kind = feature === "ticket" ? "a template" : "a fixed resource, and not a template";
    t.assert(!isMisplaced, `${feature} should be ${kind}.`);
    return t.match(entry, { description: anyText }, `The listing of ${feature}`);
  }

  const toolNames = lists.tool.map(({ name }) => textOf(name));
  return { server, refundPolicy, tickets, more, toolNames, placed };
}

export async function readJson(t: Tester, server: OpenedServer, uri: string): Promise<Json> {
  const result = await server.readResource(uri);
  t.match(result, { contents: [{ uri, mimeType: "application/json" }] }, `The read of ${uri}`);
  return parseJson(textOf(result.contents?.[0]?.text));
}

export const ticketUri = (id: string) => `helpdesk://ticket/${encodeURIComponent(id)}`;

export async function expectTicket(t: Tester, server: OpenedServer, ticket: Ticket, when = "") {
  const read = await readJson(t, server, ticketUri(ticket.id));
  t.match(read, exactly(ticket), `The JSON of the ticket${when}`);
}

export async function expectNoTicket(t: Tester, server: OpenedServer, uri: string) {
  const code = server.era === "modern" ? -32602 : oneOf(-32602, -32002);
  const error = await server.wire.error("resources/read", { uri });
  t.match(error, { code, data: { uri } }, "The error for no ticket, a ResourceNotFoundError,");
}

/** The prompt has this text as a message of the user. */
async function expectSays(
  t: Tester,
  server: OpenedServer,
  name: Feature,
  args: object,
  text: string,
) {
  const result = await server.getPrompt(name, args);
  const { messages } = t.match(
    result,
    { messages: including({ role: "user" }) },
    `The result of ${name}`,
  );
  const said = messages.filter((it) => it?.role === "user").map((it) => it?.content?.text);
  if (!said.some((it) => it === text)) t.match(said[0], text, `The text of ${name}`);
}

/** As the given desk.ts words it. */
export function expectDraft(t: Tester, server: OpenedServer, { id, text }: Ticket, tone?: string) {
  const wanted = `Draft a ${tone ?? "friendly"} reply to ticket ${id}. Promise no date. The customer wrote:\n${text}`;
  return expectSays(t, server, "draft_reply", { id, tone }, wanted);
}

export function expectHandover(t: Tester, server: OpenedServer, open: Ticket[]) {
  const ids = open.map(({ id }) => id).join(", ");
  const wanted = `Write a note for the next shift, with one line for each of: ${ids}.`;
  return expectSays(t, server, "handover", {}, wanted);
}

async function listAll(server: OpenedServer) {
  const { tools, resources, prompts } = fieldsOf(server.greeting.capabilities);
  const list = (isDeclared: Json, name: ListName) => (isDeclared ? server.allPages(name) : []);
  return {
    tool: await list(tools, "tools"),
    resource: [
      ...(await list(resources, "resources")),
      ...(await list(resources, "resourceTemplates")),
    ],
    prompt: await list(prompts, "prompts"),
  };
}
