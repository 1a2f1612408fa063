// Lists again. A change that has happened meanwhile should have been announced.

import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../../engine/wire/json.ts";
import { ACKNOWLEDGED } from "../../../engine/wire/subscriptions.ts";
import { GRACE_MS, within } from "../../connect/waiting.ts";
import { warningRule, wireRule } from "../../findings.ts";
import { LIST_NAMES, LISTS } from "../../lists.ts";
import { declaredNotServed } from "../expect.ts";
import { probe } from "../probe.ts";
import { spell } from "../values.ts";
import { allLists, allPages } from "./lists.ts";
import { promptGets } from "./prompts.ts";
import { resourceReads } from "./resources.ts";
import { getStream } from "./streams.ts";
import { toolCalls } from "./tools.ts";

const LISTEN = "subscriptions/listen";

const listChangedNeverSent = warningRule("list-changed-never-sent", "server", {
  says: "A server that declares listChanged announces each change.",
  link: "2025-11-25/server/tools#list-changed-notification",
});
const listOrder = warningRule("list-order", "stateless", {
  says: "Tools are listed in the same order every time.",
  link: "2026-07-28/server/tools#capabilities",
});

/** Subscribes to what is declared. The wire rules judge all that comes of it. */
const subscription = probe({
  sends: LISTEN,
  era: "modern",
  stage: "listen",
  async *run({ connection, capabilities }) {
    const { log, wire, timeout } = connection;
    const announced = ["tools", "resources", "prompts"].filter(
      (it) => capabilities[it]?.listChanged,
    );
    if (announced.length === 0) return;
    const notifications = Object.fromEntries(announced.map((it) => [`${it}ListChanged`, true]));
    const [id, start] = [connection.freshId(), log.position];
    const outcomes = [wire.expect(ACKNOWLEDGED), wire.responseTo(id, LISTEN)];
    const first = connection.whileOpen(Promise.race(outcomes));
    const stream = await connection.post(wire.compose(LISTEN, { notifications }, id));
    const message = await within(timeout, first);
    const exchange = log.since(start);
    if (message?.error) {
      yield declaredNotServed(`listChanged is declared, but ${LISTEN} is refused.`, { exchange });
    } else if (!message?.method) {
      yield wireRule("subscription-order")(`${LISTEN} was not acknowledged.`, { exchange });
    } else {
      const cancel = () => connection.notify("notifications/cancelled", { requestId: id });
      return { end: () => (stream ? stream.hangUp() : cancel()) };
    }
  },
});

export const CHANGE_PROBES = [
  subscription,
  probe({
    sends: "a second list request",
    stage: "use",
    needs: { ...allLists, subscription, getStream },
    after: [resourceReads, promptGets, toolCalls],
    async *run(server) {
      const { connection, ask, era, capabilities, subscription, getStream } = server;
      const { wire, stdio } = connection;
      const isListening = subscription || getStream || (stdio && era === "legacy");
      for (const key of LIST_NAMES) {
        const { method, feature } = LISTS[key];
        const items = server[key];
        const reply = items && (await ask(method, {}));
        if (!items || !reply?.result) continue;
        const [before, after] = [namesOf(items), namesOf(yield* allPages(key, reply))];
        if (isDeepStrictEqual(before.toSorted(), after.toSorted())) {
          if (key !== "tools" || era !== "modern" || isDeepStrictEqual(before, after)) continue;
          yield listOrder("The same tools came in another order.", reply);
        } else if (capabilities[feature]?.listChanged && isListening) {
          const notice = `notifications/${feature}/list_changed`;
          const hasCome = wire.all({ method: notice }).length > 0;
          if (hasCome || (await within(GRACE_MS, wire.expect(notice)))) continue;
          yield listChangedNeverSent(`${method} has changed, but no ${notice} came.`, reply);
        }
      }
      await subscription?.end();
    },
  }),
];

function namesOf(items: JsonObject[]): string[] {
  return items.map(({ name }) => spell(name));
}
