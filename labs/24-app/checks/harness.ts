import type { Element } from "happy-dom";
import { parsePage, runScripts } from "../../../grader/rig/harness/view/frame.ts";
import { holdLongTimers } from "../../../grader/rig/harness/view/long-timers.ts";
import { VisiblePage } from "../../../grader/rig/harness/view/visible.ts";

const HOST_ORIGIN = "https://host.example";

/** Loads a view. `post` gets what it sends to its parent: as JSON, and with the target origin. */
export function openView(html: string, post: (json: string, targetOrigin: string) => unknown) {
  const window = parsePage(html);
  const runLongTimers = holdLongTimers(window);
  const parent = {
    postMessage(message: unknown, target?: string | { targetOrigin?: string }) {
      const origin = (typeof target === "string" ? target : target?.targetOrigin) ?? "/";
      void post(String(JSON.stringify(structuredClone(message))), origin.replace(HOST_ORIGIN, "*"));
    },
  };
  const otherWindow = { postMessage() {} };
  Object.defineProperties(window, { parent: { value: parent }, top: { value: otherWindow } });

  function dispatch(json: string, source: object): void {
    const event = new window.MessageEvent("message", { origin: HOST_ORIGIN });
    const data: unknown = window.JSON.parse(json);
    Object.defineProperties(event, { data: { value: data }, source: { value: source } });
    window.dispatchEvent(event);
  }

  return {
    start: () => runScripts(window, html, "/poll-view.html"),
    fromHost: (json: string) => dispatch(json, parent),
    /** From another frame of the host's page, so with the same origin. */
    fromOtherWindow: (json: string) => dispatch(json, otherWindow),
    look() {
      const page = new VisiblePage(window);
      return {
        text: page.textOf(window.document.body),
        theme: window.document.documentElement.getAttribute("data-theme"),
        hasPlantedMarkup: page.elements.some((it) => it.hasAttribute("data-planted")),
        rows: page.find("li").map((row) => ({
          text: page.textOf(row),
          pictures: page.find("img", row).map((it) => it.getAttribute("src")),
          enabledButtons: page.find("button", row).filter(isEnabled).length,
        })),
      };
    },
    click(at: number): void {
      const page = new VisiblePage(window);
      const row = page.find("li")[at];
      const click = new window.PointerEvent("click", { bubbles: true, cancelable: true });
      if (row) page.find("button", row).find(isEnabled)?.dispatchEvent(click);
    },
    runLongTimers,
    close: () => window.happyDOM.abort(),
  };
}

function isEnabled(element: Element | null): boolean {
  if (!element) return true;
  const canBeDisabled = element.localName === "button" || element.localName === "fieldset";
  const isDisabled = canBeDisabled && element.hasAttribute("disabled");
  return !isDisabled && !element.hasAttribute("inert") && isEnabled(element.parentElement);
}
