// A client of the student's help desk, which finds out where each feature has been put.

import {
  anyText,
  type Era,
  fieldsOf,
  type Json,
  type JsonObject,
  type ListName,
  type OpenedServer,
  openServer,
  startServer,
  type Tester,
  textOf,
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

const CONTROLLERS = { tool: "the model", resource: "the application", prompt: "the user" };

type Helpdesk = Awaited<ReturnType<typeof openHelpdesk>>;

/** Talks to a fresh help desk in both eras. */
export function withHelpdesk(talk: (t: Tester, desk: Helpdesk) => Promise<void>) {
  return async (t: Tester) => {
    await t.transcript.routine(async () => talk(t, await openHelpdesk(t, "legacy")));
    await talk(t, await openHelpdesk(t, "modern"));
  };
}

async function openHelpdesk(t: Tester, era: Era) {
  const ticket = (queue: string, open: boolean): Ticket => {
    return { id: t.random.name(), queue, text: t.random.text(), open };
  };
  const [busy, quiet] = [t.random.name(), t.random.name()];
  const tickets = [ticket(busy, true), ticket(busy, true), ticket(quiet, false)] as const;
  const refundPolicy = `# ${t.random.text()}`;

  const wire = await startServer(t, [refundPolicy, JSON.stringify(tickets)]);
  const server = await openServer(t, wire, era);
  const lists = await t.transcript.routine(() => listAll(server));

  /** The feature's entry in its list. Fails unless it is offered as the right primitive alone. */
  function placed(feature: Feature): JsonObject {
    const [home, reason] = FEATURES[feature];
    const uri = `helpdesk://${feature}${feature === "ticket" ? "/{id}" : ""}`;
    const address = (entry: JsonObject) => textOf(entry.uriTemplate ?? entry.uri ?? entry.name);
    const find = (entries: JsonObject[]) =>
      entries.find((it) => [feature, uri].includes(address(it)));

    for (const [primitive, controller] of Object.entries(CONTROLLERS)) {
      if (primitive === home || !find(lists[primitive as typeof home])) continue;
      t.fail(`${feature} is a ${primitive}, which ${controller} controls. But ${reason}.`);
    }
    const entry = find(lists[home]);
    if (!entry) {
      const offered = Object.values(lists).flat().map(address).join(", ") || "nothing";
      t.fail(`${feature} is not listed under the name that the brief gives. Listed: ${offered}.`);
    }
    return t.match(entry, { description: anyText }, `The listing of ${feature}`);
  }

  const toolNames = lists.tool.map(({ name }) => textOf(name));
  return { server, refundPolicy, tickets, toolNames, placed };
}

async function listAll(server: OpenedServer) {
  const { tools, resources, prompts } = fieldsOf(server.greeting.capabilities);
  const list = (isDeclared: Json, name: ListName) => (isDeclared ? server.firstPage(name) : []);
  return {
    tool: await list(tools, "tools"),
    resource: [
      ...(await list(resources, "resources")),
      ...(await list(resources, "resourceTemplates")),
    ],
    prompt: await list(prompts, "prompts"),
  };
}
