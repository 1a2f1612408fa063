import {
  awkwardToolResults,
  brief,
  checkGroup,
  idsAlike,
  modern,
  nearMisses,
} from "../../../grader/author.ts";
import {
  callAnyTool,
  changed,
  changesOn,
  newService,
  onPipe,
  someUri,
  subscribe,
  UPDATED,
} from "./service.ts";

export const awkward = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-results",
    title: "Any result reaches the client, and an undefined hint counts as absent",
    category: "wire-fidelity",
    about: "A1 serve",
    rule: brief("A result keeps all its fields. A hint that is undefined counts as absent."),
    nudge: "What does `{ ttlMs: 0, ...{ ttlMs: undefined } }` give?",
    outline: "In `addHints`, choose each of the two hints with `??`.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      await service.serves(callAnyTool(t, wire));
      await t.eachAwkward(awkwardToolResults(t), async (returns) => {
        service.next(() => ({ returns }));
        t.match(await callAnyTool(t, wire)(), returns, "The result");
      });

      t.about = "A2 addHints";
      await wire.result("tools/list");
      await t.awkward("hints that are there, but undefined", async () => {
        const hints = {
          "tools/list": { ttlMs: 5 },
          "prompts/list": { cacheScope: "public" as const },
        };
        const service = await newService(t, { hints, undefinedHints: true });
        // A result that has lost a hint costs this check, and need not cost the wire rules too.
        const wire = await service.connect("modern", { waive: ["cache-fields"] });
        await wire.gives("tools/list", {}, { ttlMs: 5, cacheScope: "private" });
        await wire.gives("prompts/list", {}, { ttlMs: 0, cacheScope: "public" });
      });
    },
  },
  {
    id: "awkward-subscriptions",
    title: "Ids and URIs that look alike are kept apart",
    category: "list-changed",
    about: "A4 listen",
    rule: modern(
      "basic/patterns/subscriptions#receiving-notifications",
      "A subscription's id is its request's id, and it gets only the notifications that it asked for.",
    ),
    nudge: 'An id may be 0 or "", and 7 is not "7". A URI is compared as it is.',
    outline:
      "Use `context.id` and the granted URIs as they are, and keep no table of subscriptions.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const uri = someUri(t);
      const { id } = await subscribe(wire, { resourceSubscriptions: [uri] });
      await service.announce(UPDATED, { uri });
      t.match(await changesOn(t, wire, id), [UPDATED], "The subscription's list of notifications");
      await t.eachAwkward(nearMisses(uri), async (other) => {
        await service.announce(UPDATED, { uri: other });
        t.match(
          await changesOn(t, wire, id),
          [UPDATED],
          "The subscription's list of notifications",
        );
      });

      const { what, value: pair } = idsAlike(t);
      const ids = [
        { what: 'the ids 0 and ""', value: [0, ""] },
        { what, value: pair },
      ];
      await t.eachAwkward(ids, async (both) => {
        // Each client numbers its own requests, so another may use the same ids.
        const wires = [await service.connect(), await service.connect()];
        for (const wire of wires) {
          for (const id of both) await subscribe(wire, { toolsListChanged: true }, id);
        }
        await service.announce(changed("tools"));
        for (const wire of wires) {
          for (const id of both) {
            t.match(
              await changesOn(t, wire, id),
              [changed("tools")],
              "The subscription's list of notifications",
            );
          }
          await wire.close();
        }
        await service.hasWatchers(1, "Only the first subscription is still open");
      });
    },
  },
]);
