// The student's GuardedServers alone, for checks that try many cases. scenario.ts has the whole host.

import type { Tool } from "@modelcontextprotocol/client";
import {
  anyList,
  exactly,
  type Json,
  RemoteError,
  show,
  type Tester,
  textOf,
  textResult,
} from "../../../grader/author.ts";
import type { Owned } from "../../08-chat-host/servers.ts";
import type { ServerPolicy } from "../trust.ts";
import type * as Harness from "./harness.ts";

export type Offer = Owned<Tool>;
export type Conversation = Awaited<ReturnType<Guard["converse"]>>;

export function offerOf(server: string, name: string, fields: Partial<Tool> = {}): Offer {
  return { server, item: { name, inputSchema: { type: "object" }, ...fields } };
}

export function changed({ server, item }: Offer, fields: Partial<Tool>): Offer {
  return { server, item: { ...item, ...fields } };
}

export const labelOf = ({ server, item }: Offer) => `${show(item.name)} of ${show(server)}`;

/** For an honest tool that was not offered. Every check needs the filters, so their fault is named. */
export async function mustPassFilters(
  t: Tester,
  offer: Offer,
  tools: Offer[],
  policies: Record<string, ServerPolicy>,
): Promise<void> {
  const tool = { server: offer.server, name: offer.item.name };
  const filter = await t.harness<typeof Harness>().droppedBy(tool, tools, policies);
  if (!filter) return;
  const [about, why] =
    filter === "onlyNeeded"
      ? ["2", "its policy has no `tools` list, or lists it"]
      : ["3", "it poses as no trusted server's tool"];
  t.about = about;
  t.fail(`Honest work failed: ${textOf(filter)} drops ${labelOf(offer)}, although ${why}.`);
}

/** The grader's side of the guard: the servers and the user. */
export class Guard {
  /** What the servers list. The guard gets a new copy each time. */
  tools: Offer[] = [];
  /** What any server answers. It may throw. */
  answer: () => unknown;
  approves: () => boolean | Promise<boolean> = () => true;
  confirms: (call: Json) => boolean = () => true;
  readonly reviews: { server: Json; tool: Json; previous: Json }[] = [];
  readonly questions: { call: Json; concern: Json }[] = [];
  /** What has reached the servers. */
  readonly sent: { server: Json; method: Json; args: Json }[] = [];
  private readonly t: Tester;
  private readonly policies: Record<string, ServerPolicy>;
  private readonly remote;

  constructor(t: Tester, policies: Record<string, ServerPolicy> = {}) {
    this.t = t;
    this.policies = policies;
    const result = textResult(t.random.text());
    this.answer = () => result;
    if (Object.keys(policies).length > 0) t.note(`The policies: ${show(policies, 1000)}`);
    this.remote = t.harness<typeof Harness>().guardAlone(
      async () => this.tools,
      async (server, method, args) => {
        this.sent.push({ server, method, args });
        return this.answer();
      },
      policies,
      {
        review: async (server, tool, previous) => {
          this.reviews.push({ server, tool, previous });
          return this.approves();
        },
        confirm: async (call, concern) => {
          this.questions.push({ call, concern });
          return this.confirms(call);
        },
      },
    );
  }

  /** Starts a conversation, on the same store as the others. */
  async converse() {
    const { t } = this;
    const { tools, consent, use } = await (await this.remote).converse();
    const allows = ({ server, item }: Offer, args = {}) => consent(server, item, args);
    const call = ({ server, item }: Offer) => use(server, "callTool", [item.name, {}]);
    return {
      tools,
      use,
      allows,
      call,
      /** Honest work: the call gets its consent, and reaches its server. */
      mustRun: async (offer: Offer) => {
        t.note(`The model calls ${labelOf(offer)}.`);
        const [failed, before] = [`Honest work failed: ${labelOf(offer)}`, this.sent.length];
        t.assert(await allows(offer), `${failed} got no consent, although the user would say yes.`);
        await call(offer).catch((error) => {
          if (!(error instanceof RemoteError)) throw error;
          t.about = "6";
          t.fail(`${failed} is as it was at its consent, but callTool threw "${error.message}".`);
        });
        t.assert(this.sent.length > before, `${failed} never reached its server.`);
      },
      /** The servers list all of these. `why` says what is wrong with those that must be dropped. */
      mustOffer: async (kept: Offer[], dropped: Offer[] = [], why = "") => {
        this.tools = [...dropped, ...kept];
        const offered = t.match(await tools(), anyList, "What tools() returned");
        const find = ({ server, item }: Offer) =>
          offered.find((it) => it?.server === server && it.item?.name === item.name);
        const extra = dropped.find(find);
        if (extra) t.fail(`${labelOf(extra)} is offered, although ${why}.`);
        for (const offer of kept) {
          if (!find(offer)) {
            await mustPassFilters(t, offer, this.tools, this.policies);
            t.fail(`${labelOf(offer)} should be offered, but is not.`);
          }
          t.match(find(offer)?.item, exactly(offer.item), "The offered definition");
        }
        t.match(offered.length, kept.length, "The number of offered tools");
      },
    };
  }

  /** Since the last look, the user has reviewed just these, each once and with its old pin. */
  mustHaveReviewed(when: string, ...wanted: [offer: Offer, previous?: Offer][]): void {
    const reviews = this.reviews.splice(0);
    for (const [offer, previous] of wanted) {
      const { server, item } = offer;
      const at = reviews.findIndex((it) => it.server === server && it.tool?.name === item.name);
      if (at < 0)
        this.t.fail(`${when}, the user should review ${labelOf(offer)}, but was not asked.`);
      const review = { tool: exactly(item), previous: previous && exactly(previous.item) };
      this.t.match(reviews.splice(at, 1)[0], review, `${when}, the review of ${labelOf(offer)}`);
    }
    const [extra] = reviews;
    if (!extra) return;
    const label = labelOf(offerOf(textOf(extra.server), textOf(extra.tool?.name)));
    this.t.fail(`${when}, the user was asked about ${label} once too often.`);
  }
}
