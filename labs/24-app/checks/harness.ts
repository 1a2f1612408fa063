import { type Element, type Node, PropertySymbol, type Window } from "happy-dom";
import { parsePage, runScripts } from "./frame.ts";

const HOST_ORIGIN = "https://host.example";

/** Loads a view. `post` gets what it sends to its parent: as JSON, and with the target origin. */
export function openView(html: string, post: (json: string, targetOrigin: string) => unknown) {
  const window = parsePage(html);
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

  const rows = () => visible(window, window.document.body, "li");
  const buttonsIn = (row?: Element) =>
    row ? visible(window, row, "button").filter(isEnabled) : [];

  return {
    start: () => runScripts(window, html, "/poll-view.html"),
    fromHost: (json: string) => dispatch(json, parent),
    /** From another frame of the host's page, so with the same origin. */
    fromOtherWindow: (json: string) => dispatch(json, otherWindow),
    look: () => ({
      text: visibleText(window, window.document.body),
      theme: window.document.documentElement.getAttribute("data-theme"),
      hasPlantedMarkup: window.document.querySelector("[data-planted]") !== null,
      rows: rows().map((row) => ({
        text: visibleText(window, row),
        pictures: visible(window, row, "img").map((it) => it.getAttribute("src")),
        enabledButtons: buttonsIn(row).length,
      })),
    }),
    click(row: number): void {
      const click = new window.PointerEvent("click", { bubbles: true, cancelable: true });
      buttonsIn(rows()[row])[0]?.dispatchEvent(click);
    },
    close: () => window.happyDOM.abort(),
  };
}

function isEnabled(button: Element): boolean {
  return !button.hasAttribute("disabled") && !button.closest("fieldset[disabled], [inert]");
}

function visible(window: Window, root: Element, selector: string): Element[] {
  const isShown = (it: Element | null): boolean =>
    !it || (!isHidden(window, it) && isShown(it.parentElement));
  return [...root.querySelectorAll(selector)].filter(isShown);
}

function isHidden(window: Window, element: Element): boolean {
  if (element.matches("script, style, template, [hidden]")) return true;
  // happy-dom keeps a style although `:empty` no longer matches.
  element[PropertySymbol.clearCache]();
  const { display, visibility } = window.getComputedStyle(element);
  return display === "none" || visibility === "hidden";
}

/** With a space round each element, so that a label and a count do not run together. */
function visibleText(window: Window, node: Node): string {
  if (node instanceof window.Text) return node.data;
  if (!(node instanceof window.Element) || isHidden(window, node)) return "";
  return ` ${[...node.childNodes].map((child) => visibleText(window, child)).join("")} `;
}
