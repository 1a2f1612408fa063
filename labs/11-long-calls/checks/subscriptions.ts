import {
  brief,
  checkGroup,
  exactly,
  legacy,
  paramsSent,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { CUSTOM, keepsContext, newServer, newSlowServer } from "./fixtures.ts";

export const SUBSCRIBE = "resources/subscribe";
export const UNSUBSCRIBE = "resources/unsubscribe";
const RULE = legacy(
  "server/resources#subscriptions",
  "A client is told about changes to the resources that it has subscribed to.",
);

async function updating(t: Tester) {
  const server = await newServer(t, { subscriptions: true });
  const [a, b] = [`notes://${t.random.name()}`, `notes://${t.random.name()}`];
  await server.remote.add(
    "resources",
    [a, b].map((uri) => ({ uri, name: "note" })),
  );
  async function updateBoth(): Promise<void> {
    for (const uri of [a, b]) {
      t.note(`resourceUpdated(${uri})`);
      await server.remote.resourceUpdated(uri);
    }
  }
  return { server, a, b, updateBoth };
}

async function told(t: Tester, wire: Wire, uris: string[], who = "the client"): Promise<void> {
  const updates = await paramsSent(t, wire, "notifications/resources/updated");
  t.match(
    updates.map((params) => params?.uri),
    uris,
    `The list of updates that ${who} has had`,
  );
}

export const subscriptions = checkGroup({ category: "list-changed" }, [
  {
    id: "subscribe",
    title: "Each client gets updates of the resources that it subscribed to, and no others",
    points: 3,
    about: "5 wanted",
    rule: RULE,
    nudge: "The service tells every session of every update. Each session's wrapper filters.",
    outline:
      "For the two methods, throw InvalidParams unless `params.uri` is a string. Add it to `uris` or delete it, and return {}. Pass other methods to `service.dispatch`. `wanted` is true if the method is not RESOURCE_UPDATED, or if `uris` has `change.params.uri`.",
    async run(t) {
      const { server, a, b, updateBoth } = await updating(t);
      const [one, other] = [await server.client(), await server.client()];
      await one.result(SUBSCRIBE, { uri: a });
      await other.result(SUBSCRIBE, { uri: b });
      await updateBoth();
      await updateBoth();
      await told(t, one, [a, a], "the first client");
      await told(t, other, [b, b], "the second client");
    },
  },
  {
    id: "unsubscribe",
    title: "Unsubscribing ends the updates of that one resource",
    points: 2,
    about: "5 dispatch",
    rule: brief("Subscribing twice, or unsubscribing from nothing, succeeds and changes nothing."),
    nudge: "A subscription is there or not. It is not counted.",
    outline: "`uris.delete(uri)`, and answer `{}` whatever that returns.",
    async run(t) {
      const { server, a, b, updateBoth } = await updating(t);
      const wire = await server.client();
      for (const uri of [a, a, b]) await wire.gives(SUBSCRIBE, { uri }, exactly({}));
      await updateBoth();
      await wire.result(UNSUBSCRIBE, { uri: a });
      await updateBoth();
      await told(t, wire, [a, b, b]);
      await wire.gives(UNSUBSCRIBE, { uri: a }, exactly({}));
      await updateBoth();
      await told(t, wire, [a, b, b, b]);
    },
  },
  {
    id: "subscription-bystanders",
    title: "Other notifications and other methods pass through",
    points: 1,
    about: "5 wanted",
    rule: brief("Only resource updates need a subscription."),
    nudge: "list_changed has no uri, and needs no subscription.",
    outline:
      "In `wanted`, test the method first. In `dispatch`, hand other methods to `service.dispatch`.",
    async run(t) {
      const server = await newSlowServer(t, { subscriptions: true });
      const wire = await server.client();
      const resource = { uri: `notes://${t.random.name()}`, name: t.random.name() };
      t.note(`resources.add(${resource.uri})`);
      await server.remote.add("resources", [resource]);
      await wire.expect("notifications/resources/list_changed");
      await wire.gives("resources/list", undefined, { resources: [resource] });
      for (const method of ["notifications/tools/list_changed", CUSTOM]) {
        t.note(`The service announces ${method}`);
        await server.remote.announce(method, method === CUSTOM ? { uri: resource.uri } : undefined);
        await wire.expect(method);
      }
      t.about = "5 dispatch";
      await keepsContext(t, server);
    },
  },
  {
    id: "subscription-params",
    title: "A subscription without a uri gets -32602",
    category: "error-codes",
    points: 1,
    about: "5 dispatch",
    rule: brief("Both methods need a string `uri`."),
    nudge: "`String(undefined)` is a string too.",
    outline: 'Throw InvalidParams unless `typeof params.uri === "string"`, for both methods.',
    async run(t) {
      const { server, a, updateBoth } = await updating(t);
      const wire = await server.client();
      for (const method of [SUBSCRIBE, UNSUBSCRIBE]) {
        await wire.result(method, { uri: a });
        await wire.error(method, {}, -32602);
        for (const uri of [[a], 7, null]) await wire.error(method, { uri }, -32602);
      }
      await wire.error(SUBSCRIBE, { uri: [a] }, -32602);
      await updateBoth();
      await told(t, wire, []);
    },
  },
]);
