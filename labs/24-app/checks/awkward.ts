import { brief, checkGroup, type Tester } from "../../../grader/author.ts";
import type { Poll } from "../polls.ts";
import { withView } from "./host.ts";
import { largePoll, someOption, somePoll } from "./polls.ts";

/** Many options: some with one label, some with ids that are almost alike or that look like numbers. */
function awkwardPoll(t: Tester): Poll {
  const [label, id] = [t.random.plainText(), t.random.plainName()];
  const ids = ["__proto__", "constructor", "007", "7", "0", id, id.toUpperCase(), ` ${id} `];
  const options = [
    ...ids.map((each) => someOption(t, { id: each, label })),
    someOption(t, { label: `${t.random.plainText()} `.padEnd(300, "-").concat("end"), votes: 1 }),
    ...["", t.random.name(), "a".repeat(300)].map((each) => someOption(t, { id: each })),
    ...["first", "second"].map((each) => someOption(t, { id: each, label, votes: 5 })),
  ];
  return somePoll(t, { id: "007", options });
}

export const awkward = checkGroup(
  { category: "primitives", points: 1, about: "5 draw", awkward: true },
  [
    {
      id: "awkward-options",
      title: "Every option is its own, whatever its id and its label",
      rule: brief("Ids and texts are kept exactly. Two options may have the same label."),
      nudge:
        "Do you find an option by its label, use its id as a key of an object, or shorten a text?",
      outline: "Make each <li> from its own option, and pass that option's `id` on unchanged.",
      run: withView(
        6,
        async (_t, host, [, , , poll]) => {
          host.server.mustHaveText(await host.server.show(poll), poll, "show_poll");
          await host.showPoll(poll);
          await host.mustShow(poll);
          for (const at of [0, 2, 4, 6, 7, 9, 11]) {
            await host.vote(poll, at);
          }
          await host.mustShow(poll);
        },
        { fourth: awkwardPoll },
      ),
    },
    {
      id: "no-options",
      title: "A poll with very many options, or with none, is shown too",
      rule: brief("A poll may have any number of options, or none."),
      nudge: "Does anything assume that there is a first option, or that an empty list is no poll?",
      outline: "Draw the question and replace the list, whatever the number of options.",
      run: withView(
        5,
        async (t, host, [, , , empty]) => {
          host.server.mustHaveText(await host.server.show(empty), empty, "show_poll");
          host.server.mustHaveText(await host.server.close(empty), empty, "close_poll");
          const large = largePoll(t);
          await t.transcript.routine(async () => host.sendPoll(large));
          await host.mustShow(large);
          await host.showPoll(empty);
          await host.mustShow(empty);
        },
        { fourth: (t) => somePoll(t, { id: "", options: [] }) },
      ),
    },
  ],
);
