// The grader's side of a service that the student's connections and endpoints serve.

import {
  type Action,
  ALL_FEATURES,
  deferred,
  type Json,
  META,
  modernMeta,
  type Received,
  show,
  silence,
  someInfo,
  someToolResult,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export type Service = Awaited<ReturnType<typeof newService>>;
type Call = Received<Harness.Call>;
type Behaviour = (call: Call) => Action | Promise<Action>;

export const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
export const UPDATED = "notifications/resources/updated";
export const changed = (feature: string) => `notifications/${feature}/list_changed`;

/** A fresh result of each method that a service serves. */
export function freshResult(t: Tester, method: string): object | undefined {
  const [name, text] = [t.random.name(), t.random.text()];
  const uri = `notes://${name}`;
  const results: Record<string, object> = {
    "tools/call": someToolResult(t),
    "tools/list": { tools: [{ name, inputSchema: { type: "object" } }] },
    "prompts/get": { messages: [{ role: "user", content: { type: "text", text } }] },
    "prompts/list": { prompts: [{ name }] },
    "resources/list": { resources: [{ uri, name }] },
    "resources/templates/list": { resourceTemplates: [{ uriTemplate: `${uri}/{id}`, name }] },
    "resources/read": { contents: [{ uri, text }] },
  };
  return results[method];
}

export async function newService(t: Tester, setup: Partial<Harness.Setup> = {}) {
  const info = { ...someInfo(t), title: t.random.text() };
  /** Each run of its `dispatch`. */
  const calls: Call[] = [];
  const planned: Behaviour[] = [];
  let returned: object | undefined;

  function usual({ method }: Call): Action {
    returned = freshResult(t, textOf(method));
    return returned ? { returns: returned } : { refuses: { code: -32601, message: "Unknown" } };
  }

  const remote = await t
    .harness<typeof Harness>()
    .createService({ info, capabilities: ALL_FEATURES, ...setup }, (call) => {
      calls.push(call);
      const behave = planned.shift() ?? usual;
      Promise.resolve(behave(call)).then(call.finish).catch(t.abort);
    });
  const marker = t.random.name();

  return {
    info,
    marker,
    remote,
    /** Says what its next run does. Otherwise a run returns a fresh result. */
    next: (behave: Behaviour) => void planned.push(behave),
    /** Its next run goes on until the check calls that run's `finish`. */
    holdsNext(): Promise<Call> {
      const started = deferred<Call>();
      planned.push((call) => {
        started.put(call);
        return silence();
      });
      return t.until(started.value, "the service to get this request");
    },
    /** Fails unless just so many watch it. `when` is like "The pipe has closed". */
    async hasWatchers(count: number, when: string): Promise<void> {
      await t.settle();
      const watchers = await remote.watchers();
      const wrong = `${when}, so ${count} should still watch the service, but ${show(watchers)} do.`;
      t.assert(watchers === count, wrong);
    },
    announce(method: string, params?: { uri?: string; _meta?: object }) {
      t.note(`the service announces ${method} ${params?.uri ?? ""}`);
      return remote.announce(method, params);
    },
    /** A pipe on which every request carries modern `_meta`, until `wire.meta` is changed. */
    async connect(eras: "modern" | "both" = "modern", options?: Parameters<Tester["wire"]>[1]) {
      const wire = t.wire("server", options);
      const connection = await remote.connect(eras, wire.receive, marker);
      wire.meta = modernMeta();
      return Object.assign(wire.connect(connection.deliver), {
        close: connection.close,
        remote: connection,
      });
    },
    /** Checks that the request reaches the service once, and that its fresh result comes back. */
    async serves(ask: () => Promise<Json>): Promise<Call> {
      const before = calls.length;
      const result = await ask();
      const [call, runs] = [calls[before], calls.length - before];
      if (!call || runs > 1) {
        return t.fail(
          `The service should get this request once, but got it ${runs} times.`,
          result,
        );
      }
      t.match(result, returned, "The result");
      return call;
    },
    /** Checks that the request is refused before it reaches the service. */
    async neverGets(ask: () => Promise<Json>): Promise<Json> {
      const before = calls.length;
      const refusal = await ask();
      await t.settle();
      const isUntouched = calls.length === before;
      t.assert(isUntouched, "This request was refused, yet the service got it.", refusal);
      return refusal;
    },
  };
}

/** A new service, and one pipe to it. */
export async function onPipe(t: Tester, setup?: Partial<Harness.Setup>, eras?: "both") {
  const service = await newService(t, setup);
  return { service, wire: await service.connect(eras) };
}

export function callAnyTool(t: Tester, wire: Wire, _meta?: object): () => Promise<Json> {
  return () => wire.result("tools/call", { name: t.random.name(), ...(_meta && { _meta }) });
}

export const someUri = (t: Tester) => `notes://${t.random.name()}`;

export function tagged(id: unknown) {
  return { _meta: { [META.subscriptionId]: id } };
}

/** Opens a subscription, and returns its id and the filter that was granted. */
export async function subscribe(wire: Wire, notifications: object, id?: string | number) {
  const sent = wire.send("subscriptions/listen", { notifications }, id);
  const { params } = await wire.next(
    { method: ACKNOWLEDGED, params: tagged(sent) },
    `${ACKNOWLEDGED} with the subscription id ${JSON.stringify(sent)}`,
  );
  return { id: sent, granted: params?.notifications };
}

/** The methods of the notifications that a subscription has had so far. */
export async function changesOn(t: Tester, wire: Wire, id: unknown): Promise<Json[]> {
  await t.settle();
  const methods = wire.all({ id: undefined, params: tagged(id) }).map(({ method }) => method);
  return methods.filter((method) => method !== ACKNOWLEDGED);
}
