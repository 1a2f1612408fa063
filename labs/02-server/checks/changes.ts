import {
  brief,
  checkGroup,
  hasSent,
  initializeParams,
  legacy,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { ANY_ARGUMENTS, CHANGING, newServer } from "./fixtures.ts";

const ANNOUNCE = legacy(
  "server/tools#list-changed-notification",
  "A server that declared listChanged announces changes. This lab asks for one notification each.",
);

/** Checks how many times so far the client has been told that this list changed. */
export function told(t: Tester, wire: Wire, feature: string, times: number, when: string) {
  return hasSent(t, wire, times, `notifications/${feature}/list_changed`, when);
}

export const toolChanges = checkGroup({ category: "list-changed", about: "A8 forward" }, [
  {
    id: "tool-added",
    title: "Adding a tool sends exactly one list_changed",
    points: 3,
    rule: ANNOUNCE,
    nudge: "Follow the change from the registry to `announce`, to each listener, and to `forward`.",
    outline:
      "`announce` returns at once unless the feature's capability has `listChanged`. Otherwise it builds the notification, and calls each of `this.listeners` with it. `forward` calls `this.send(change)` if `this.ready`.",
    async run(t) {
      const server = await newServer(t, { capabilities: CHANGING });
      const wire = await server.client();
      const { name } = await server.tool();
      await told(t, wire, "tools", 1, "After one tool was added");
      await wire.gives("tools/list", undefined, { tools: [{ name }] });
      await server.tool();
      await told(t, wire, "tools", 2, "After a second tool was added");
      const more = [1, 2].map(() => ({ name: t.random.name(), inputSchema: ANY_ARGUMENTS }));
      await server.remote.addAtOnce("tools", more);
      await told(t, wire, "tools", 4, "After two more were added, with no pause between them");
    },
  },
  {
    id: "tool-removed",
    title: "Removing a tool sends exactly one, and the tool is gone",
    points: 2,
    rule: ANNOUNCE,
    nudge: "Do you keep a copy of the list anywhere?",
    outline: "Read `this.all()` and `this.get` again for each request.",
    async run(t) {
      const server = await newServer(t, { capabilities: CHANGING });
      const [{ name }, wire] = [await server.tool(), await server.client()];
      await wire.result("tools/list");
      await server.remove("tools", name);
      await told(t, wire, "tools", 1, "After one tool was removed");
      await wire.gives("tools/list", undefined, { tools: [] });
      await wire.error("tools/call", { name });
    },
  },
  {
    id: "only-after-handshake",
    title: "Nothing is announced until the handshake is complete",
    points: 2,
    rule: brief("Changes are announced only after initialize and then notifications/initialized."),
    nudge: "The handshake has three messages, and their order matters.",
    outline:
      "Set `this.ready` on notifications/initialized if `this.client` is set. Do not keep earlier notifications.",
    async run(t) {
      const server = await newServer(t, { capabilities: CHANGING });
      const wire = await server.connect();
      const changeUnheard = async (when: string) => {
        await t.settle();
        await server.tool();
        await told(t, wire, "tools", 0, when);
      };
      await server.client();
      t.note("that was another client");
      wire.notify("notifications/initialized");
      await changeUnheard("Before initialize");
      await wire.request("initialize", {});
      wire.notify("notifications/initialized");
      await changeUnheard("After a failed initialize");
      await wire.result("initialize", initializeParams());
      wire.notify(`notifications/${t.random.name()}`);
      await changeUnheard("Before notifications/initialized");
      wire.notify("notifications/initialized");
      await told(t, wire, "tools", 0, "With no change since the handshake");
      await server.tool();
      await told(t, wire, "tools", 1, "After one change since the handshake");
    },
  },
  {
    id: "only-if-declared",
    title: "Nothing is announced unless listChanged was declared",
    points: 2,
    about: "A8 announce",
    rule: legacy(
      "basic/lifecycle#operation",
      "Both sides use only the capabilities that were negotiated.",
    ),
    nudge: "Declaring `tools` is one promise. Declaring `tools.listChanged` is another.",
    outline: "In `announce`, return early unless `this.capabilities[feature]?.listChanged`.",
    async run(t) {
      for (const tools of [{ listChanged: true }, {}, { listChanged: false }, undefined]) {
        const server = await newServer(t, { capabilities: { ...CHANGING, tools } });
        const wire = await server.client();
        await server.tool();
        const when = `With the tools capability ${JSON.stringify(tools)}`;
        await told(t, wire, "tools", tools?.listChanged ? 1 : 0, when);
      }
    },
  },
  {
    id: "every-client",
    title: "Every connected client is told, and a closed one is not",
    points: 1,
    about: "A8 announce",
    rule: ANNOUNCE,
    nudge: "One server, many sessions.",
    outline: "Call each of `this.listeners`, as the set is at that moment.",
    async run(t) {
      const server = await newServer(t, { capabilities: CHANGING });
      const [first, second] = [await server.client(), await server.client()];
      await server.tool();
      await first.session.close();
      t.note("the first client closes");
      await server.tool();
      await told(t, first, "tools", 1, "Having left after one change");
      await told(t, second, "tools", 2, "After two changes");
    },
  },
  {
    id: "other-news",
    title: "A session forwards whatever its service announces",
    points: 1,
    rule: brief("`forward` sends the notification that it is given. Lab 11 adds other kinds."),
    nudge: "The session should not need to know what the notification is about.",
    outline: "Call `this.send(change)`, whatever its method is.",
    async run(t) {
      const server = await newServer(t, { capabilities: { resources: { subscribe: true } } });
      const wire = await server.client();
      const method = "notifications/resources/updated";
      const params = { uri: `notes://${t.random.name()}` };
      await server.remote.announce(method, params);
      await wire.expect(method, params);
    },
  },
]);

export const otherChanges = checkGroup({ category: "list-changed", about: "A8 announce" }, [
  {
    id: "resources-changed",
    title: "Resources and templates announce their changes too",
    points: 2,
    rule: legacy(
      "server/resources#list-changed-notification",
      "The resource list has a notification of its own.",
    ),
    nudge: "`announce` is told which feature changed.",
    outline: "Use `feature` both in the method's name and to look up the capability.",
    async run(t) {
      const server = await newServer(t, {
        capabilities: { resources: { listChanged: true }, tools: {}, prompts: {} },
      });
      const wire = await server.client();
      const { uri } = await server.resource();
      await told(t, wire, "resources", 1, "After one resource was added");
      await wire.gives("resources/list", undefined, { resources: [{ uri }] });
      await server.remove("resources", uri);
      await server.template("notes://{id}");
      await server.prompt();
      await told(t, wire, "resources", 3, "After three changes");
      await told(t, wire, "prompts", 0, "Without prompts.listChanged");
      await told(t, wire, "tools", 0, "With no change of tools");
    },
  },
  {
    id: "prompts-changed",
    title: "Prompts announce their changes, each feature by its own capability",
    points: 2,
    rule: legacy(
      "server/prompts#list-changed-notification",
      "The prompt list has a notification of its own.",
    ),
    nudge: "One feature may declare listChanged while another does not.",
    outline: "Use `feature` both in the method's name and to look up the capability.",
    async run(t) {
      const server = await newServer(t, {
        capabilities: { ...CHANGING, resources: { subscribe: true } },
      });
      const wire = await server.client();
      const { name } = await server.prompt();
      await told(t, wire, "prompts", 1, "After one prompt was added");
      await wire.gives("prompts/list", undefined, { prompts: [{ name }] });
      await server.remove("prompts", name);
      await server.resource();
      await told(t, wire, "prompts", 2, "After it was removed again");
      await told(t, wire, "resources", 0, "Without resources.listChanged");
    },
  },
]);
