// Stands in for a browser's sandboxed frame. It runs in the child, since a view is student code.

import { Console } from "node:console";
import { runInContext } from "node:vm";
import { Window } from "happy-dom";
import { withHooks } from "../../../engine/build/hooks.ts";
import { __caught, __Todo } from "../../../engine/build/prelude.ts";
import { addMissingGlobals } from "./like-a-browser.ts";

const CLASSIC_TYPES = ["", "text/javascript", "application/javascript"];

/** The page, with its scripts not yet run. It reaches no network, and what it throws is uncaught. */
export function parsePage(html: string): Window {
  const window = new Window({
    console: new Console(process.stderr),
    settings: {
      disableJavaScriptFileLoading: true,
      handleDisabledFileLoadingAsSuccess: true,
      suppressInsecureJavaScriptEnvironmentWarning: true,
      fetch: { interceptor: { beforeAsyncRequest: refuse, beforeSyncRequest: refuse } },
    },
  });
  window.document.write(html);
  // Only now, so that it applies to attributes such as `onclick`, and `runScripts` runs the scripts.
  window.happyDOM.settings.enableJavaScriptEvaluation = true;
  window.addEventListener("error", (event) => {
    const error: unknown = Reflect.get(event, "error");
    if (error) process.nextTick(throwNow, error);
  });
  // The page has Error classes of its own. Its errors keep their stack only if they are ours too.
  Object.setPrototypeOf(window.Error.prototype, Error.prototype);
  window.Error.stackTraceLimit = Error.stackTraceLimit;
  Object.assign(window, { __caught, __Todo, WebSocket: undefined });
  addMissingGlobals(window);
  // happy-dom's own event may come before the scripts have run, or after.
  window.addEventListener("load", (event) => {
    if (!(event instanceof window.CustomEvent)) event.stopImmediatePropagation();
  });
  return window;
}

/** Classic scripts first and then modules, as in a browser. A stack trace names `filename`. */
export function runScripts(window: Window, html: string, filename: string): void {
  const scripts = [...window.document.querySelectorAll("script")];
  const classic = scripts.filter(({ type }) => CLASSIC_TYPES.includes(type.toLowerCase()));
  const modules = scripts.filter(({ type }) => type.toLowerCase() === "module");
  for (const script of [...classic, ...modules]) {
    const before = html.slice(0, Math.max(0, html.indexOf(script.textContent)));
    const code = withHooks(script.textContent);
    const lineOffset = before.split("\n").length - 1;
    runInContext(modules.includes(script) ? asModule(code) : code, window, {
      filename,
      lineOffset,
    });
  }
  window.document.dispatchEvent(new window.Event("DOMContentLoaded", { bubbles: true }));
  window.dispatchEvent(new window.CustomEvent("load"));
}

/** A module that imports nothing: strict, with a scope of its own, and free to use `await`. */
function asModule(code: string): string {
  const withoutExports = code.replace(/^([ \t]*)export\b(?: *\{[^}\n]*\};?| default)?/gm, "$1");
  return `(async function () { "use strict"; ${withoutExports}\n})();`;
}

function refuse(): never {
  throw new TypeError("The view's policy allows no connection.");
}

function throwNow(error: unknown): never {
  throw error;
}
