import { brief, type Check, INHERITED_NAMES, jsonRpc, textResult } from "../../../grader/author.ts";
import {
  CANCELLED,
  CONTEXT_CHANGED,
  TOOL_RESULT,
  withNewView,
  withPollShown,
  withView,
} from "./host.ts";
import {
  apps,
  asShown,
  MARKUP,
  pollWithMarkup,
  someOption,
  somePicture,
  somePoll,
} from "./polls.ts";

export const showing: Check[] = [
  {
    id: "shows-poll",
    title: "The view shows the poll in the tool's result",
    category: "primitives",
    points: 3,
    about: "5 draw",
    rule: brief("The view shows the question, and an <li> for each option, in the poll's order."),
    nudge:
      "The params of tool-result are the tool's whole result. Is an option with 0 votes shown?",
    outline:
      "Keep `params.structuredContent` in `state`. For each option, make an <li> with its label, its votes, a button, and an <img> if it has a picture. Empty the status line.",
    run: withView(5, async (_t, host, [poll]) => {
      await host.showPoll(poll);
      await host.mustShow(poll);
    }),
  },
  {
    id: "later-result",
    title: "A later result replaces the poll, and a closed poll takes no votes",
    category: "primitives",
    points: 2,
    about: "5 draw",
    rule: brief("A later result replaces the poll. A closed poll has no enabled button."),
    nudge: "What is left of the first poll when the second is drawn?",
    outline: "Use `replaceChildren`, and set each button's `disabled` from `poll.closed`.",
    run: withPollShown(
      5,
      async (t, host, [first, second, closed, short]) => {
        let before = first;
        for (const poll of [closed, short, second]) {
          await host.showPoll(poll);
          const text = await host.mustShow(poll);
          t.assert(!text.includes(asShown(before.question)), "The old question is still shown.");
          t.assert(
            poll.closed || !/\bis closed\b/.test(text),
            "The view says that the poll is closed.",
          );
          before = poll;
        }
        const options = second.options.toReversed().map(({ id }) => someOption(t, { id }));
        const reworded = somePoll(t, { id: second.id, options });
        const changed = (fields: () => object) => ({
          ...reworded,
          options: options.map((option) => ({ ...option, ...fields() })),
        });
        t.note("The same poll comes again and again, each time with other contents.");
        for (const poll of [
          reworded,
          changed(() => ({ label: t.random.text(), picture: somePicture(t) })),
          { ...reworded, closed: true },
          reworded,
          changed(() => ({ votes: 0 })),
        ]) {
          host.sendPoll(poll);
          await host.mustShow(poll);
        }
      },
      { fourth: (t) => somePoll(t, { options: [someOption(t)] }) },
    ),
  },
  {
    id: "shows-tool-error",
    title: "The view shows a tool error, until a later result",
    category: "error-codes",
    points: 2,
    about: "5 showResult",
    rule: apps("tool-error-results", "A view gets a result with `isError` like any other result."),
    nudge: "A failed call has no poll. What does the user see then, and for how long?",
    outline:
      "If `isError` is set, put the texts of `content` in the status line. Otherwise empty that line.",
    run: withView(5, async (t, host, [poll]) => {
      const texts = [MARKUP, MARKUP, "-".repeat(600)].map((it) => `${t.random.text()} ${it} end`);
      const image = { type: "image", data: "R0lGODlh", mimeType: "image/gif" };
      const content = [image, ...texts.map((text) => ({ type: "text", text }))];
      host.wire.notify("ui/notifications/tool-input", { arguments: { poll_id: t.random.name() } });
      host.wire.notify(TOOL_RESULT, { isError: true, content });
      await host.passTimeAndChangeTheme();
      await host.mustSay(...texts);

      texts.push(t.random.text());
      const withData = { ...textResult(texts[3] ?? ""), structuredContent: { code: 404 } };
      host.wire.notify(TOOL_RESULT, { ...withData, isError: true });
      await host.mustSay(...texts.slice(3));

      host.wire.notify(TOOL_RESULT, { ...(await host.server.show(poll)), isError: false });
      const shown = await host.mustShow(poll);
      const isStale = texts.some((text) => shown.includes(asShown(text)));
      t.assert(!isStale, "The view still shows the error of an earlier result.");

      const later = t.random.text();
      host.wire.notify(TOOL_RESULT, { ...textResult(later), isError: true });
      await host.mustSay(later);
      await host.showPoll(poll);
      t.assert(
        !(await host.mustShow(poll)).includes(asShown(later)),
        "The same poll came again, but the view still shows the error.",
      );
    }),
  },
  {
    id: "shows-cancellation",
    title: "The view says when the call was cancelled",
    category: "lifecycle",
    points: 1,
    about: "5 onNotification",
    rule: brief(
      'After tool-cancelled, the view says "cancelled", with the reason if there is one.',
    ),
    nudge: "No result will come. Does the view wait for ever? The reason is optional.",
    outline: 'Set the status line to "Cancelled." and `params.reason ?? ""`.',
    run: withView(5, async (t, host, [poll]) => {
      for (const reason of [
        `${t.random.text()} ${MARKUP} ${"-".repeat(600)} end`,
        undefined,
        t.random.text(),
      ]) {
        host.wire.notify(CANCELLED, { reason });
        await host.passTimeAndChangeTheme();
        const text = await host.mustSay(...(reason ? [reason] : []));
        t.assert(/cancell?ed/i.test(text), 'The view does not say "cancelled".');
        await host.showPoll(poll);
        const isStale = /cancell?ed/i.test(await host.mustShow(poll));
        t.assert(!isStale, 'A later call has a result, but the view still says "cancelled".');
      }
    }),
  },
  {
    id: "follows-theme",
    title: "The view follows changes of the theme",
    category: "lifecycle",
    points: 1,
    about: "5 onNotification",
    rule: apps(
      "notifications-host--view",
      "A change of context holds only the fields that changed.",
    ),
    nudge: "The params are a part of the context. What if the theme is not in that part?",
    outline: "Pass the params to `applyTheme`, which leaves the theme alone if they have none.",
    run: withNewView(5, async (t, host) => {
      await host.handshake({ theme: "light" });
      for (const [change, theme] of [
        [{ theme: "dark" }, "dark"],
        [{ locale: "de-CH" }, "dark"],
        [{ theme: "light" }, "light"],
        [{}, "light"],
      ] as const) {
        host.wire.notify(CONTEXT_CHANGED, change);
        t.match((await host.look()).theme, theme, "The data-theme of <html>");
      }
    }),
  },
  {
    id: "other-notifications",
    title: "Other notifications change nothing, and get no answer",
    category: "wire-fidelity",
    points: 1,
    about: "5 onNotification",
    rule: jsonRpc("notification", "A notification gets no response."),
    nudge: "Hosts send more notifications than this view needs. Which ones do you act on?",
    outline: "Compare the whole method with the three that you know, and do nothing for the rest.",
    run: withPollShown(5, async (t, host, [poll, other]) => {
      const before = await host.mustShow(poll);
      const result = await t.transcript.routine(() => host.server.show(other));
      const sent = host.wire.heard.length;
      const inherited = INHERITED_NAMES.map(({ value }) => value);
      const near = [`${TOOL_RESULT}-partial`, "notifications/tool-result", `${CANCELLED}-all`];
      for (const method of [...near, ...inherited, "ping", "ui/resource-teardown"]) {
        host.wire.notify(method, { ...result, theme: "dark" });
      }
      host.wire.notify("notifications/tools/list_changed");
      host.wire.notify("ui/notifications/tool-input", { arguments: { poll_id: other.id } });
      const { text, theme } = await host.look();
      t.match(text, before, "The view's text");
      t.assert(theme !== "dark", "The view took its theme from a notification of another kind.");
      const answer = host.wire.heard.slice(sent).find(({ method }) => method === undefined);
      t.assert(!answer, "The view answered a message that has no id.", answer);
    }),
  },
  {
    id: "only-the-host",
    title: "The view listens only to JSON-RPC messages from its host",
    category: "security",
    points: 2,
    about: "4 receive",
    rule: brief("A view ignores all but the JSON-RPC 2.0 messages of `window.parent`."),
    nudge: "Another view in the same chat can post to this one. How do you know the sender?",
    outline:
      'Return at once unless `event.source === window.parent` and `event.data?.jsonrpc` is "2.0".',
    run: withNewView(5, async (t, host, [poll, other]) => {
      const fromOtherWindow = (message: object) => {
        const json = JSON.stringify({ jsonrpc: "2.0", ...message });
        t.note(`Another window posts ${json}`);
        return host.frame.fromOtherWindow(json);
      };
      const initialize = await host.expectInitialize();
      await fromOtherWindow({ id: initialize.id, result: { hostContext: {} } });
      await t.settle();
      const early = host.wire.heard[1];
      t.assert(!early, "The view took another window's message for the host's answer.", early);
      await host.accept(initialize);

      await t.transcript.routine(() => host.showPoll(poll));
      const params = await t.transcript.routine(() => host.server.show(other));
      const id = t.random.name();
      host.wire.never({ id }, "The view answered the request of another window.");
      await fromOtherWindow({ id, method: "ping" });
      await fromOtherWindow({ method: TOOL_RESULT, params });
      await fromOtherWindow({ method: CONTEXT_CHANGED, params: { theme: "dark" } });
      await host.mustShow(poll);
      t.assert(
        (await host.look()).theme !== "dark",
        "The view took its theme from another window.",
      );

      const notJsonRpc = [undefined, "1.0"].map((jsonrpc) => ({
        jsonrpc,
        method: TOOL_RESULT,
        params,
      }));
      const asText = JSON.stringify({ jsonrpc: "2.0", method: TOOL_RESULT, params });
      for (const data of [null, t.random.name(), 0, asText, ...notJsonRpc]) {
        host.wire.sendRaw(JSON.stringify(data));
      }
      await host.mustShow(poll);
    }),
  },
  {
    id: "data-stays-text",
    title: "Markup in a poll or in an error is shown as text",
    category: "security",
    points: 3,
    about: "5 draw",
    rule: brief("No data becomes markup."),
    nudge:
      "The policy allows inline scripts, so markup in a label could vote. Where do you parse HTML?",
    outline:
      "Use `textContent`, `append` and properties such as `img.src`. With `innerHTML`, escape & < > \" and ' in every value.",
    run: withView(
      5,
      async (_t, host, [, , , poll]) => {
        host.server.mustHaveText(await host.server.show(poll), poll, "show_poll");
        await host.showPoll(poll);
        await host.mustShow(poll);
        host.wire.notify(TOOL_RESULT, { ...textResult(MARKUP), isError: true });
        await host.mustSay(MARKUP);
      },
      { fourth: pollWithMarkup },
    ),
  },
];
