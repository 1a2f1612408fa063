import {
  anyString,
  brief,
  checkGroup,
  EVENT_STREAM,
  listOf,
  satisfying,
  type Tester,
} from "../../../grader/author.ts";
import { type Client, SESSION_ID } from "./client.ts";
import { Deployment } from "./deployment.ts";

const CHANGED = "notifications/tools/list_changed";
const RULE = brief("Clients of both revisions are told when proofread_drafts comes or goes.");

const stateOf = (isAvailable: boolean) => `proofreader is ${isAvailable ? "" : "un"}available`;

async function mustList(t: Tester, { wire }: Client, isAvailable: boolean): Promise<void> {
  const { tools } = await wire.gives("tools/list", {}, { tools: listOf({ name: anyString }) });
  const isListed = tools.some(({ name }) => name === "proofread_drafts");
  const wrong = `proofread_drafts is ${isListed ? "still" : "not"} listed`;
  t.assert(isListed === isAvailable, `The ${stateOf(isAvailable)}, but ${wrong}.`);
}

/** The proofreader comes or goes. Each client must hear of it, and then get the right list. */
async function hearOfChange(
  t: Tester,
  deployment: Deployment,
  clients: Client[],
  isAvailable: boolean,
) {
  const heardBefore = new Set<unknown>(clients.flatMap(({ wire }) => wire.heard));
  const isNews = satisfying(CHANGED, (it) => it?.method === CHANGED && !heardBefore.has(it));
  t.note(`the ${stateOf(isAvailable)}`);
  await (await deployment.instance()).setAvailable(isAvailable);
  for (const client of clients) {
    await client.wire.next(isNews, `every client to get ${CHANGED}`);
    await mustList(t, client, isAvailable);
  }
}

export const listChanges = checkGroup({ category: "list-changed", points: 2, rule: RULE }, [
  {
    id: "listeners-told",
    title: "A listening client of 2026-07-28 hears that the tools have changed",
    about: "4 announceToolChange",
    nudge: "No McpServer lives long enough to tell these clients. What does?",
    outline: "Call `handler.notify.toolsChanged()`.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("modern");
      client.wire.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
      await client.wire.expect("notifications/subscriptions/acknowledged");
      for (const isAvailable of [false, true, false]) {
        await hearOfChange(t, deployment, [client], isAvailable);
      }
    },
  },
  {
    id: "sessions-told",
    title: "Every session of 2025-11-25 hears of the change, and gets the new list",
    about: "4 updateTools",
    nudge: "`handler.notify` knows nothing of your sessions. Each of them has a server of its own.",
    outline:
      "Keep the `updateTools` that `createDraftServer` returns with each session, and call them all. It sends the notification too.",
    async run(t) {
      const deployment = new Deployment(t, { isAvailable: false });
      const ended = await deployment.connect("legacy");
      const withoutStream = await deployment.connect("legacy", ended.user);
      const clients = [
        await deployment.connect("legacy", ended.user),
        await deployment.connect("legacy", ended.user),
        await deployment.connect("legacy"),
      ];
      await ended.probe("DELETE", { [SESSION_ID]: ended.sessionId });
      for (const client of clients) {
        (await client.probe("GET")).expect(200, "A GET in a session", EVENT_STREAM).readToEnd();
      }
      await mustList(t, withoutStream, false);
      for (const isAvailable of [true, false]) {
        await hearOfChange(t, deployment, clients, isAvailable);
        t.note("the next session has opened no stream");
        await mustList(t, withoutStream, isAvailable);
      }
    },
  },
]);
