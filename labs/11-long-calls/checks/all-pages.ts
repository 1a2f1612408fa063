import { brief, checkGroup, exactly, legacy, show } from "../../../grader/author.ts";
import { givesUp, newLink, unlessItThrows } from "./fixtures.ts";
import { items, LISTS, PAGE, TOOLS } from "./lists.ts";

export const allPages = checkGroup({ category: "primitives", about: "2" }, [
  {
    id: "all-pages",
    title: "The client follows the cursors to the end of each list",
    points: 3,
    rule: legacy(
      `${PAGE}#implementation-guidelines`,
      "Cursors are opaque, and only a missing nextCursor ends a list.",
    ),
    nudge: 'Is an empty page the end of a list? Is the cursor ""?',
    outline:
      "Loop: request with `options`, first with `params` and then with `{ ...params, cursor }`. Throw if the page has no array, and otherwise collect its items. When `nextCursor` is not a string, return the page with all the items and without `nextCursor`. Throw if `maxPages` pages did not end the list.",
    async run(t) {
      const { wire, start } = await newLink(t, { maxPages: 50 });
      for (const list of LISTS) {
        const _meta = { trace: t.random.name() };
        const cursors = [undefined, ...t.random.shuffle(["", ` ${t.random.text()}/+=`, "0"])];
        const parts = [2, 0, 3, 1].map((count) => items(t, list, count));
        const call = await start(list.method, { _meta });
        for (const [index, part] of parts.entries()) {
          const request = await unlessItThrows(
            call,
            wire.next({ method: list.method }, `a request for page ${index + 1} of ${list.method}`),
          );
          t.match(
            request.params,
            { _meta, cursor: cursors[index] },
            `The request for page ${index + 1}`,
          );
          wire.reply(request, { [list.field]: part, nextCursor: cursors[index + 1] });
        }
        const whole = await t.until(call.result(), "the whole list");
        t.match(
          whole,
          { [list.field]: exactly(parts.flat()), nextCursor: undefined },
          "What the caller got",
        );
      }

      const dropped = await start("tools/list", {}, { signal: true });
      wire.reply(await wire.expect("tools/list"), { tools: [], nextCursor: t.random.name() });
      await wire.expect("tools/list");
      await givesUp(t, dropped);
    },
  },
  {
    id: "broken-list",
    title: "A list that fails or never ends is an error, not a short list",
    points: 1,
    rule: brief("The client throws rather than request more than `maxPages`, and hides no error."),
    nudge: "A caller cannot tell half a list from a whole one.",
    outline:
      "Count the pages, and throw once `maxPages` have come and the last has a cursor, or if a page has no array. Catch nothing.",
    async run(t) {
      const maxPages = t.random.int(3, 6);
      const { wire, start } = await newLink(t, { maxPages });
      const page = () => ({ tools: items(t, TOOLS, 1), nextCursor: t.random.name() });
      t.note(`maxPages is ${maxPages}`);

      const fits = await start("tools/list");
      for (let n = 1; n < maxPages; n++) wire.reply(await wire.expect("tools/list"), page());
      wire.reply(await wire.expect("tools/list"), { tools: [] });
      await t.until(fits.result(), `a list of exactly ${maxPages} pages`);

      const withNull = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), { tools: [], nextCursor: null });
      const ended = await t.until(withNull.result(), "the list to end at a nextCursor of null");
      t.match(ended, { tools: [], nextCursor: undefined }, "What the caller got");

      const fails = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), page());
      wire.refuse(await wire.expect("tools/list"), -32603, t.random.text());
      await t.rejection(fails.result(), "A list whose second page is an error");

      const withoutTools = await start("tools/list");
      wire.reply(await wire.expect("tools/list"), page());
      wire.reply(await wire.expect("tools/list"), {});
      await t.rejection(withoutTools.result(), "A list whose second page has no `tools`");

      for (const tools of [undefined, null, "none", {}]) {
        const malformed = await start("tools/list");
        wire.reply(await wire.expect("tools/list"), { tools });
        await t.rejection(malformed.result(), `A list whose only page is ${show({ tools })}`);
      }

      const endless = await start("tools/list");
      for (let n = 0; n < maxPages; n++) wire.reply(await wire.expect("tools/list"), page());
      await t.rejection(endless.result(), `A list that goes on after ${maxPages} pages`);
    },
  },
]);
