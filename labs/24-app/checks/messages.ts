import {
  anyId,
  anyObject,
  anyText,
  brief,
  checkGroup,
  INHERITED_NAMES,
  jsonRpc,
  show,
} from "../../../grader/author.ts";
import { Host, INITIALIZED, todosUpTo, withNewView, withView } from "./host.ts";
import { apps, withServer } from "./polls.ts";

const SIZE_CHANGED = "ui/notifications/size-changed";

export const messages = checkGroup({ category: "lifecycle", about: "4 connect", points: 1 }, [
  {
    id: "handshake",
    title: "The view opens with ui/initialize, and confirms the answer",
    points: 3,
    rule: apps("standard-mcp-messages", "A view sends ui/initialize, and then its initialized."),
    nudge: "The host sends nothing until the view says that it is ready. When may it say so?",
    outline:
      'Await `request("ui/initialize", …)` with the params in the brief. Then `send` the notification, which has no id.',
    run: withNewView(4, async (t, host) => {
      const initialize = await host.expectInitialize();
      const params = {
        protocolVersion: "2026-01-26",
        appInfo: { name: anyText, version: anyText },
        appCapabilities: anyObject,
      };
      t.match(initialize, { jsonrpc: "2.0", id: anyId, params }, "This ui/initialize");
      await host.passTime();
      const early = host.wire.heard.find((message) => message !== initialize);
      t.assert(!early, "The view sent this before the host had answered ui/initialize.", early);

      const initialized = await host.accept(initialize);
      t.match(initialized, { id: undefined }, `This ${INITIALIZED}, a notification,`);
      await t.settle();
      const again = host.wire.all({ method: INITIALIZED })[1];
      t.assert(!again, `The view sent ${INITIALIZED} twice.`, again);
    }),
  },
  {
    id: "handshake-refused",
    title: "A refused handshake is shown, and nothing more is sent",
    rule: brief("If the host refuses the handshake, the view shows its message and stops."),
    nudge: "An answer has a `result` or an `error`. What does your promise do with the second?",
    outline: "Reject with `new Error(error.message)`. In `connect`, catch it and show the message.",
    run: withNewView(4, async (t, host) => {
      const [initialize, reason] = [await host.expectInitialize(), t.random.text()];
      host.wire.refuse(initialize, -32602, `${reason} <i data-planted>`);
      await host.passTime();
      await host.mustSay(`${reason} <i data-planted>`);
      const more = host.wire.heard.find((message) => message !== initialize);
      t.assert(!more, "The host refused the handshake, yet the view sent this.", more);
    }),
  },
  {
    id: "theme-and-size",
    title: "The view takes the host's theme, and reports its size",
    rule: brief("After the handshake, `data-theme` is the host's theme, and the size is reported."),
    nudge: "The answer to ui/initialize has a `hostContext`. And who calls `reportSize`?",
    outline:
      "Set `document.documentElement.dataset.theme` to `hostContext.theme`, if there is one.",
    run: withServer(todosUpTo(4), async (t, server) => {
      for (const theme of ["dark", "light", undefined]) {
        const host = await Host.load(t, server);
        await host.accept(await host.expectInitialize(), { theme, locale: "en-GB" });
        await host.wire.next({ method: SIZE_CHANGED }, `your view to send ${SIZE_CHANGED}`);
        const shown = (await host.look()).theme;
        if (theme) t.match(shown, theme, "The data-theme of <html>");
        const isTheme = [null, "light", "dark"].some((each) => each === shown);
        t.assert(isTheme, `The host has no theme, and data-theme has become ${show(shown)}.`);
        const [, second] = host.wire.heard;
        t.match(second, { method: INITIALIZED }, "The view's first message after the answer");
      }
    }),
  },
  {
    id: "answers-host",
    title: "The view answers ping and ui/resource-teardown",
    points: 2,
    about: "4 receive",
    rule: apps("4-cleanup", "A host waits for the view's answer before it removes the view."),
    nudge: "A message with a method and an id is a request. Is 0 an id?",
    outline: "If `method` and `id` are both not undefined, `send({ id, result: {} })`.",
    run: withView(4, async (t, { wire }) => {
      const usedByView = t.match(wire.heard[0], { id: anyId }, "The view's first message").id;
      for (const id of new Set([usedByView, 0, t.random.name(), ""])) {
        await wire.result("ping", undefined, id);
      }
      await wire.result("ping", {}, t.random.int(100, 999));
      await wire.result("ui/resource-teardown", {}, t.random.int(1000, 9999));
      await t.settle();
      const extra = wire.heard.find((message) => message.error !== undefined);
      t.assert(!extra, "The view has answered this request already.", extra);
    }),
  },
  {
    id: "unknown-request",
    title: "Any other request gets the error -32601",
    category: "error-codes",
    about: "4 receive",
    rule: jsonRpc("error_object", "A request for an unknown method gets the error -32601."),
    nudge: "A newer host may ask for something that this view has never heard of, and wait.",
    outline: "Answer `{ id, error: { code: -32601, message } }`.",
    run: withView(4, async (t, { wire }) => {
      await wire.result("ping");
      const inherited = INHERITED_NAMES.map(({ value }) => value);
      const near = [
        "ui/ping",
        "ping/all",
        "ui/resource-teardown-all",
        "tools/list",
        "ui/notifications/other",
      ];
      for (const method of [`ui/${t.random.name()}`, ...near, ...inherited]) {
        await wire.error(method, {}, -32601);
      }
      wire.sendRaw(JSON.stringify({ jsonrpc: "2.0", id: 0, method: `ui/${t.random.name()}` }));
      await wire.next(
        { id: 0, error: { code: -32601 } },
        "the error -32601 for the request with the id 0",
      );
    }),
  },
]);
