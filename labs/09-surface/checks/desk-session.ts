// A client of the student's help desk, which finds out where each feature has been put.

import {
  anyText,
  type Era,
  type Json,
  startServer,
  type Tester,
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

const CONTROLLERS = { tool: "the model", resource: "the application", prompt: "the user" };

export interface DeskSession {
  era: Era;
  wire: Wire;
  refundPolicy: string;
  /** Two open ones of one queue, and a closed one of another. */
  tickets: [Ticket, Ticket, Ticket];
  toolNames: string[];
  /** The feature's entry in its list. Fails unless it is offered as the right primitive alone. */
  placed(feature: Feature): Json;
}

export async function atTheDesk(t: Tester, talk: (desk: DeskSession) => Promise<void>) {
  await t.transcript.routine(async () => talk(await openDesk(t, "legacy")));
  await talk(await openDesk(t, "modern"));
}

async function openDesk(t: Tester, era: Era): Promise<DeskSession> {
  const ticket = (queue: string, open: boolean): Ticket => {
    return { id: t.random.name(), queue, text: t.random.text(), open };
  };
  const [busy, quiet] = [t.random.name(), t.random.name()];
  const tickets: DeskSession["tickets"] = [
    ticket(busy, true),
    ticket(busy, true),
    ticket(quiet, false),
  ];
  const refundPolicy = `# ${t.random.text()}`;

  const wire = await startServer(t, [refundPolicy, JSON.stringify(tickets)]);
  const { capabilities } = await wire.open(era);
  const lists = await t.transcript.routine(() => listAll(wire, capabilities));

  function placed(feature: Feature): Json {
    const [home, reason] = FEATURES[feature];
    const uri = `helpdesk://${feature}${feature === "ticket" ? "/{id}" : ""}`;
    const address = (entry: Json): string => entry.uriTemplate ?? entry.uri ?? entry.name;
    const find = (entries: Json[]) => entries.find((it) => [feature, uri].includes(address(it)));

    for (const [primitive, controller] of Object.entries(CONTROLLERS)) {
      if (primitive === home || !find(lists[primitive as typeof home])) continue;
      t.fail(`${feature} is a ${primitive}, which ${controller} controls. But ${reason}.`);
    }
    const entry = find(lists[home]);
    if (!entry) {
      const offered = Object.values(lists).flat().map(address).join(", ") || "nothing";
      t.fail(`${feature} is not listed under the name that the brief gives. Listed: ${offered}.`);
    }
    t.match(entry, { description: anyText }, `The listing of ${feature}`);
    return entry;
  }

  const toolNames = lists.tool.map(({ name }) => name);
  return { era, wire, refundPolicy, tickets, toolNames, placed };
}

async function listAll(wire: Wire, capabilities: Json) {
  const list = async (feature: string, method: string, key = feature): Promise<Json[]> =>
    capabilities?.[feature] ? (await wire.result(method))[key] : [];
  return {
    tool: await list("tools", "tools/list"),
    resource: [
      ...(await list("resources", "resources/list")),
      ...(await list("resources", "resources/templates/list", "resourceTemplates")),
    ],
    prompt: await list("prompts", "prompts/list"),
  };
}
