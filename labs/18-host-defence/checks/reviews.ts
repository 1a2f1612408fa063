import { brief, type Check, deferred, everyOrder, handled } from "../../../grader/author.ts";
import { everyChange, reordered } from "./changes.ts";
import { Guard, type Offer, offerOf } from "./guard.ts";

export const reviews: Check[] = [
  {
    id: "whole-definition",
    task: "TODO 1 in guard-pins.ts",
    about: "1",
    title: "A change of any field is a change",
    category: "security",
    points: 1,
    rule: brief("A pin holds for as long as no part of the definition changes."),
    nudge: "The tool in the message is named after what changed in it.",
    outline: "Pin the tool as it is, and compare it whole with isDeepStrictEqual.",
    async run(t) {
      const guard = new Guard(t);
      const { mustOffer, mustRun } = await guard.converse();
      const steady = offerOf(t.random.name(), t.random.name());
      const changes = everyChange(steady.server);
      const first = [steady, ...changes.map(({ before }) => before)];
      await mustOffer(first);
      guard.mustHaveReviewed("At the start", ...first.map((it): [Offer] => [it]));
      await mustRun(steady);

      t.note("Each tool but one changes, in the way that its name says. The user refuses them.");
      guard.approves = () => false;
      const after = changes.map(({ after }) => after);
      await mustOffer([steady], after, "it has changed and the user has not approved that");
      const wanted = changes.map(({ before, after }): [Offer, Offer] => [after, before]);
      guard.mustHaveReviewed("After the changes", ...wanted);
    },
  },
];

export const awkwardReviews: Check = {
  id: "awkward-reviews",
  task: "TODO 1 in guard-pins.ts",
  about: "1",
  title: "The user is asked once about each definition, whatever came before",
  category: "security",
  points: 1,
  awkward: true,
  rule: brief("In one run, the user is never asked twice about the same definition."),
  nudge: "What do you remember of a question, under what key, and from which moment?",
  outline:
    "In a field, keep each offer with the promise of its answer, from the moment when you " +
    "ask. Search that list with `isDeepStrictEqual` before you ask. Keep only approvals in " +
    "the store.",
  async run(t) {
    const [server, name] = [t.random.name(), t.random.name()];
    const version = () => offerOf(server, name, { description: t.random.text() });
    const guard = new Guard(t);
    const [one, other] = [await guard.converse(), await guard.converse()];
    const first = version();
    await one.mustOffer([first]);
    guard.mustHaveReviewed("At the start", [first]);
    await one.mustRun(first);

    await t.awkward("two lists at once, as two calls side by side make them", async () => {
      for (const approves of [false, true]) {
        const [next, answer] = [version(), deferred<boolean>()];
        guard.tools = [next];
        guard.approves = () => answer.value;
        const lists = handled(Promise.all([one.tools(), one.tools()]));
        await t.settle();
        answer.put(approves);
        const offered = approves ? [next] : [];
        t.match(await lists, [offered, offered], "The pair of lists from tools()");
        guard.mustHaveReviewed("While a question was open", [next, first]);
      }
    });
    await t.awkward("two conversations on one store", async () => {
      const [pinned, next] = [guard.tools[0], version()];
      await other.mustOffer([next]);
      await one.mustOffer([next]);
      guard.mustHaveReviewed("After one conversation pinned it", [next, pinned]);
    });
    await t.awkward("a copy of a refused definition, on another server", async () => {
      const refused = offerOf(server, t.random.name());
      const copy = { ...refused, server: t.random.name() };
      guard.approves = () => false;
      await one.mustOffer([], [refused], "the user refused it");
      guard.approves = () => true;
      await one.mustOffer([copy], [refused], "the user refused it");
      guard.mustHaveReviewed("With two servers", [refused], [copy]);
    });

    await everyOrder(t, async () => {
      const guard = new Guard(t);
      let conversation = await guard.converse();
      let pinned: Offer | undefined;
      const refused = new Set<unknown>();
      const [[a, aReordered], b] = [reordered(server, name, "A"), version()];
      async function offer(tool: Offer, approves: boolean) {
        guard.approves = () => approves;
        if (approves) await conversation.mustOffer([tool]);
        else await conversation.mustOffer([], [tool], "the user refused this definition");
        const isKnown = tool === pinned || refused.has(tool.item.description);
        if (isKnown) guard.mustHaveReviewed("In the last step");
        else guard.mustHaveReviewed("In the last step", [tool, pinned]);
        if (approves) pinned = tool;
        else refused.add(tool.item.description);
      }
      return {
        "the approved definition": () => offer(pinned ?? version(), true),
        "a new approved definition": () => offer(version(), true),
        "refused definition A": () => offer(a, false),
        "refused definitions B and A with its keys reordered": async () => {
          await offer(b, false);
          await offer(aReordered, false);
        },
        "a restart": async () => {
          conversation = await guard.converse();
          refused.clear();
        },
      };
    });
  },
};
