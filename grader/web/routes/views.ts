// A view's own document, and the way by which the page passes on its messages.

import { Hono } from "hono";
import { fieldsOf, parseJson, textOf } from "../../engine/wire/json.ts";
import { ownPagesOnly } from "../guard.ts";
import { logHtml } from "../pages/try-it.ts";
import type { Trials } from "../trials.ts";

const ENDED = "This view has ended. Call its tool again.";

/** Tells the page what only the browser's console would show. On one line, so that no line moves. */
const REPORTER = `<!doctype html><script>{
  const report = (mcplabProblem) => parent.postMessage({ mcplabProblem }, "*");
  addEventListener("error", (it) => report(it.message + ", in line " + it.lineno));
  addEventListener("unhandledrejection", (it) => report("Uncaught in a promise: " + it.reason));
  addEventListener("securitypolicyviolation", (it) =>
    report("The policy (" + it.effectiveDirective + ") blocked " + it.blockedURI));
}</script>`.replace(/\n */g, "");

/** Goes before the headers of the course's own pages, since a view has its own policy. */
export function viewDocumentRoute(trials: Trials): Hono {
  return new Hono().get("/:id", ownPagesOnly, (c) => {
    const view = trials.withView(c.req.param("id"))?.view;
    if (!view) return c.text(ENDED, 404);
    return c.html(REPORTER + view.html.replace(/^\uFEFF/, ""), 200, {
      "Content-Security-Policy": view.policy.header,
      "Referrer-Policy": "no-referrer",
    });
  });
}

export function viewEventRoute(trials: Trials): Hono {
  return new Hono().post("/:id", async (c) => {
    const trial = trials.withView(c.req.param("id"));
    const view = trial?.view;
    if (!view) return c.text(ENDED, 404);
    const { kind, value, isDark } = fieldsOf(parseJson(await c.req.text()));
    const theme = isDark ? "dark" : "light";
    let messages: object[] = [];
    if (kind === "message") messages = await view.receive(value, theme);
    else if (kind === "theme") messages = view.changeTheme(theme);
    else if (kind === "teardown") messages = view.tearDown();
    else if (kind === "problem") view.report(textOf(value));
    else return c.text("The page sent an event that this server does not know.", 400);
    return c.json({ messages, log: logHtml(trial, view).toString(), at: performance.now() });
  });
}
