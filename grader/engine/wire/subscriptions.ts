import { type Json, META } from "./json.ts";
import { type Finding, finding } from "./rules.ts";

export const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

/** Each change notification, with the key of a listen filter that asks for it. */
const FILTER_KEYS = new Map([
  ["notifications/tools/list_changed", "toolsListChanged"],
  ["notifications/prompts/list_changed", "promptsListChanged"],
  ["notifications/resources/list_changed", "resourcesListChanged"],
  ["notifications/resources/updated", "resourceSubscriptions"],
]);

/** Judges what a server of revision 2026-07-28 sends on the streams of `subscriptions/listen`. */
export class Subscriptions {
  private readonly acknowledged = new WeakSet<object>();

  /** `owed` holds the requests that are still open, by id. */
  *judge(method: string, params: Json, owed: ReadonlyMap<unknown, Json>): Generator<Finding> {
    const key = FILTER_KEYS.get(method);
    if (!key && method !== ACKNOWLEDGED) return;
    const listen = owed.get(params?._meta?.[META.subscriptionId]);
    if (listen?.method !== "subscriptions/listen") {
      yield finding("subscription-id", `${method} names no open subscriptions/listen request.`);
    } else if (!key) {
      this.acknowledged.add(listen);
    } else if (!this.acknowledged.has(listen)) {
      yield finding("subscription-order", `${method} came before the acknowledgment.`);
    } else if (!listen.params?.notifications?.[key]) {
      yield finding("subscription-filter", `The listen request did not ask for ${key}.`);
    }
  }
}
