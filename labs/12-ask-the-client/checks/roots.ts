import {
  brief,
  checkGroup,
  LIST_ROOTS,
  legacy,
  present,
  show,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import type { Root } from "../questions.ts";
import { newHost, someRoots } from "./fixtures.ts";

export async function told(t: Tester, wire: Wire, times: number): Promise<void> {
  await t.settle();
  const heard = wire.all({ method: "notifications/roots/list_changed" });
  const message = `This server should have been told of ${times} changes, but was told of ${heard.length}.`;
  t.assert(heard.length === times, message, heard[times]);
}

export const roots = checkGroup({ category: "list-changed", about: "8 change" }, [
  {
    id: "roots-change",
    title: "Roots are listed, and each server is told when they change",
    points: 3,
    rule: legacy(
      "client/roots#root-list-changes",
      "A client that declares listChanged announces each change.",
    ),
    nudge: "A server that gets the notification asks for the list at once. Which list does it get?",
    outline:
      "`replace` throws if any `uri` does not start with `file://`, and otherwise sets `this.roots`. `change` calls `this.replace(roots)` first. Then it starts `notify` on each of `this.links`, and waits with `Promise.allSettled`.",
    async run(t) {
      const [before, after] = [someRoots(t), someRoots(t)];
      const host = await newHost(t, { roots: before });
      const [one, other] = [await host.server(), await host.server()];
      t.match(await one.result(LIST_ROOTS), { roots: before }, "The answer");
      for (const [index, roots] of [after, []].entries()) {
        t.note(`roots.change(${JSON.stringify(roots)})`);
        await host.remote.changeRoots(roots);
        for (const wire of [one, other]) await told(t, wire, index + 1);
        t.match(await other.result(LIST_ROOTS), { roots }, "The answer after the change");
      }
      for (const wire of [one, other]) {
        wire.never({ params: { roots: present } }, "The notice should carry no roots.");
      }
      const listed = await host.remote.listWhenTold(before);
      await t.settle();
      t.match(
        await listed(),
        { roots: before },
        "The list that a server gets as soon as it is told",
      );
    },
  },
  {
    id: "roots-are-files",
    title: "A root that is not a file:// URI is refused, and the old ones stay",
    category: "wire-fidelity",
    points: 2,
    about: "8 replace",
    rule: legacy("client/roots#root", "A root's uri is a file:// URI."),
    nudge: "Check all of them before you keep any.",
    outline: "In `replace`, throw if some `uri` does not start with `file://`. Assign afterwards.",
    async run(t) {
      const roots = someRoots(t);
      const host = await newHost(t, { roots });
      const wire = await host.server();
      const name = t.random.name();
      const uris = [
        `/home/${name}`,
        `https://example.invalid/file://${name}`,
        `file:/${name}`,
        `files://${name}`,
        ` file:///${name}`,
        "",
      ];
      for (const uri of uris) {
        await t.rejection(host.remote.changeRoots([{ uri }]), `A change to the root ${show(uri)}`);
      }
      const bad = { uri: `/home/${name}` };
      for (const place of [0, 1, 2]) {
        const list: Root[] = someRoots(t);
        const what = `A change to three roots, of which number ${place + 1} is a bare path,`;
        await t.rejection(host.remote.changeRoots(list.toSpliced(place, 0, bad)), what);
      }
      t.match(await wire.result(LIST_ROOTS), { roots }, "The answer after the refused changes");
      await told(t, wire, 0);
    },
  },
  {
    id: "roots-dead-link",
    title: "A closed link does not stop the other servers from being told",
    points: 1,
    rule: brief("`change` tells every link that it can, and does not fail for the rest."),
    nudge: "`notify` rejects on a closed link.",
    outline: "Start every `notify`, and wait with `Promise.allSettled`.",
    async run(t) {
      const host = await newHost(t, { roots: someRoots(t) });
      const [first, alive, last] = [await host.server(), await host.server(), await host.server()];
      for (const [index, gone] of [first, last].entries()) {
        t.note(`The link to the ${index ? "last" : "first"} server breaks, and the roots change`);
        await gone.remote.breakPipe();
        await host.remote.changeRoots(someRoots(t));
        await told(t, alive, index + 1);
      }
    },
  },
]);
