import {
  anyText,
  brief,
  type Check,
  checkGroup,
  eraCheck,
  inAnyOrder,
  type Tester,
} from "../../../grader/author.ts";
import type { Poll } from "../polls.ts";
import {
  apps,
  largePoll,
  optionOf,
  type PollServer,
  pollWithMarkup,
  VIEW_URI,
  withServer,
} from "./polls.ts";

const PLACES = { serving: "poll-server.ts servePolls", factory: "1 addShowTool" };

const eraChecks = (["legacy", "modern"] as const).map((era): Check => {
  const check = eraCheck(era, 1, PLACES, (_t, server) => server.mustList("tools", "show_poll"));
  return {
    ...check,
    run(t) {
      t.relevantTodos = ["1"];
      return check.run(t);
    },
  };
});

/** No poll has one of these ids, although a tolerant look-up would find this poll by most. */
function unknownIds(t: Tester, { id, question }: Poll): string[] {
  return [t.random.name(), "", `${id} `, id.toUpperCase(), id.slice(0, -1), question];
}

/** The listed tool, which is described, takes these strings, and is for these callers only. */
async function mustOffer(
  t: Tester,
  server: PollServer,
  name: string,
  { args, callers }: { args: string[]; callers: string[] },
) {
  const tool = await server.mustList("tools", name);
  const described = args.map((arg) => [arg, { type: "string", description: anyText }]);
  const inputSchema = { properties: Object.fromEntries(described), required: inAnyOrder(args) };
  t.match(tool, { description: anyText, inputSchema }, `The listed ${name}`);
  const stated = tool?._meta?.ui?.visibility;
  const what = `The _meta.ui.visibility of ${name}${stated === undefined ? ", by default," : ""}`;
  t.match(stated ?? ["model", "app"], inAnyOrder(callers), what);
  return tool;
}

export const showTool: Check[] = [
  ...eraChecks,
  {
    id: "tool-names-view",
    title: "show_poll is described, and names its view",
    category: "primitives",
    points: 2,
    about: "1 addShowTool",
    rule: apps("resource-discovery", "A tool names its view in `_meta.ui.resourceUri`."),
    nudge: "A host learns of the view from tools/list, before any call. What does it find there?",
    outline:
      "Beside `description` and `inputSchema`, give `registerTool` the field `_meta: { ui: { resourceUri: VIEW_URI } }`.",
    run: withServer(
      ["1"],
      async (t, server) => {
        const wanted = { args: ["poll_id"], callers: ["model", "app"] };
        const tool = await mustOffer(t, server, "show_poll", wanted);
        t.match(tool, { _meta: { ui: { resourceUri: VIEW_URI } } }, "The listed show_poll");
      },
      { inBothEras: true },
    ),
  },
  {
    id: "poll-as-data",
    title: "show_poll returns the poll as structuredContent",
    category: "primitives",
    points: 2,
    about: "1 pollResult",
    rule: brief("The `structuredContent` is the poll. An unknown id is a tool error."),
    nudge: "The view does not read the text. Where in the result does it find the poll?",
    outline: "Return `{ content, structuredContent: poll }`, and let `polls.get` throw.",
    run: withServer(
      ["1"],
      async (t, server) => {
        for (const poll of [...server.polls, server.polls[0]]) {
          server.mustHaveData(await server.show(poll), poll, "show_poll");
        }
        for (const poll_id of unknownIds(t, server.polls[0])) {
          await server.mustGiveToolError("show_poll", { poll_id }, "There is no such poll");
        }
      },
      { fourth: largePoll },
    ),
  },
  {
    id: "poll-as-text",
    title: "The result has the poll as text too, for any host",
    category: "primitives",
    points: 3,
    about: "1 pollResult",
    rule: apps("server-behavior", "A tool returns meaningful content, even when it has a view."),
    nudge: "In a terminal there is no view. Could the user, or the model, tell who is winning?",
    outline:
      'Join the question and a line `label: votes` for each option into one text block. Add "closed" if the poll is.',
    async run(t) {
      const readsAll = async (_t: Tester, server: PollServer) => {
        for (const poll of server.polls) {
          const result = await server.show(poll);
          server.mustHaveText(result, poll, "show_poll");
          server.mustHaveData(result, poll, "show_poll");
        }
      };
      for (const hostHasViews of [false, true]) {
        await withServer(["1"], readsAll, {
          fourth: largePoll,
          hostHasViews,
          inBothEras: !hostHasViews,
        })(t);
      }
    },
  },
];

export const changingTools = checkGroup({ about: "2" }, [
  {
    id: "vote-for-views-only",
    title: "vote is visible to views, and not to the model",
    category: "permission-gating",
    points: 2,
    rule: apps("visibility", "Without `visibility`, both the model and views may call a tool."),
    nudge: "What would keep a model from voting a hundred times?",
    outline: 'Give the tool `_meta: { ui: { visibility: ["app"] } }`, and describe it.',
    run: withServer(["2"], (t, server) =>
      mustOffer(t, server, "vote", { args: ["poll_id", "option_id"], callers: ["app"] }),
    ),
  },
  {
    id: "close-for-model-only",
    title: "close_poll is visible to the model, and not to views",
    category: "permission-gating",
    points: 2,
    rule: apps("visibility", "Without `visibility`, both the model and views may call a tool."),
    nudge: "A view may call every tool of its server that does not say otherwise.",
    outline: 'Give the tool `_meta: { ui: { visibility: ["model"] } }`, and describe it.',
    run: withServer(["2"], (t, server) =>
      mustOffer(t, server, "close_poll", { args: ["poll_id"], callers: ["model"] }),
    ),
  },
  {
    id: "tools-change-polls",
    title: "vote and close_poll change the poll, and return it",
    category: "primitives",
    points: 2,
    rule: brief("Each tool returns the poll as it is after the call, as data and as text."),
    nudge: "`polls` does the work. Is the result made from the poll before the change, or after?",
    outline: "Return `pollResult(polls.vote(poll_id, option_id))`, and the like for `polls.close`.",
    run: withServer(
      ["1", "2"],
      async (_t, server) => {
        const [first, second, , marked] = server.polls;
        const steps = [
          ["vote", second, () => server.vote(second, 1)],
          ["vote", second, () => server.vote(second, 1)],
          ["vote", first, () => server.vote(first, 2)],
          ["close_poll", second, () => server.close(second)],
          ["close_poll", second, () => server.close(second)],
          ["vote", marked, () => server.vote(marked, 0)],
          ["close_poll", marked, () => server.close(marked)],
          ["show_poll", second, () => server.show(second)],
          ["show_poll", first, () => server.show(first)],
        ] as const;
        for (const [tool, poll, call] of steps) {
          const result = await call();
          server.mustHaveData(result, poll, tool);
          server.mustHaveText(result, poll, tool);
        }
      },
      { fourth: pollWithMarkup, inBothEras: true },
    ),
  },
  {
    id: "tools-refuse",
    title: "A vote or a closing that cannot be done is a tool error",
    category: "error-codes",
    points: 1,
    rule: brief("An unknown id, or a vote in a closed poll, is a tool error and changes nothing."),
    nudge: "A view can be out of date, so its disabled buttons protect nothing. What does?",
    outline:
      "Call `polls.vote` and `polls.close`, and let them throw: the SDK makes the tool error.",
    run: withServer(["1", "2"], async (t, server) => {
      const [open, other, closed] = server.polls;
      await server.vote(open, 0);
      for (const [poll_id, option_id, why] of [
        [closed.id, optionOf(closed, 0).id, "The poll is closed"],
        [open.id, optionOf(other, 0).id, "That option belongs to another poll"],
        [open.id, optionOf(open, 0).label, "That is an option's label, and not its id"],
        [open.id, optionOf(open, 0).id.toUpperCase(), "No option has exactly that id"],
        [open.id, `${optionOf(open, 0).id} `, "No option has exactly that id"],
        [open.id, "1", "That is an option's position, and not its id"],
      ] as const) {
        await server.mustGiveToolError("vote", { poll_id, option_id }, why);
      }
      for (const poll_id of unknownIds(t, open)) {
        const option_id = optionOf(open, 0).id;
        await server.mustGiveToolError("vote", { poll_id, option_id }, "There is no such poll");
        await server.mustGiveToolError("close_poll", { poll_id }, "There is no such poll");
      }
      for (const poll of server.polls) {
        server.mustHaveData(await server.show(poll), poll, "show_poll, after those errors,");
      }
    }),
  },
]);
