// What a person would see of a page, as far as that can be known without a layout.

import { Element, type Node, PropertySymbol, Text, type Window } from "happy-dom";

const NEVER_SHOWN = ["head", "script", "style", "template"];
const HIDES = /display\s*:\s*(none|var)|visibility\s*:/i;

/** The page as it is now. */
export class VisiblePage {
  /** All of them, visible or not. */
  readonly elements: Element[];
  private readonly shown = new Set<Node>();

  constructor(window: Window) {
    this.elements = withDescendants(window.document.documentElement);
    const sheets = this.elements.filter(({ localName }) => localName === "style");
    // Computing styles takes most of the time, so it is done only where they could hide something.
    const sheetsHide = sheets.some(({ textContent }) => HIDES.test(textContent));
    if (sheetsHide) mendEmptySelector(sheets, this.elements);

    for (const element of this.elements) {
      if (element.parentElement && !this.shown.has(element.parentElement)) continue;
      if (NEVER_SHOWN.includes(element.localName) || element.hasAttribute("hidden")) continue;
      if (sheetsHide || HIDES.test(element.getAttribute("style") ?? "")) {
        const { display, visibility } = window.getComputedStyle(element);
        if (display === "none" || visibility === "hidden") continue;
      }
      this.shown.add(element);
    }
  }

  find(tag: string, within?: Element): Element[] {
    const candidates = within ? withDescendants(within) : this.elements;
    return candidates.filter((it) => it.localName === tag && this.shown.has(it));
  }

  /** With a space round each element, so that a label and a count do not run together. */
  textOf(node: Node): string {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element && this.shown.has(node))) return "";
    return ` ${childrenOf(node)
      .map((child) => this.textOf(child))
      .join("")} `;
  }
}

/** The list itself is a Proxy, and slow. */
function childrenOf(parent: Node): Node[] {
  return parent[PropertySymbol.nodeArray];
}

function withDescendants(element: Element): Element[] {
  const children = childrenOf(element).filter((child) => child instanceof Element);
  return [element, ...children.flatMap(withDescendants)];
}

/** To happy-dom, an element that holds only text is `:empty`. */
function mendEmptySelector(sheets: Element[], elements: Element[]): void {
  for (const sheet of sheets.filter(({ textContent }) => textContent.includes(":empty"))) {
    sheet.textContent = sheet.textContent.replaceAll(":empty", "[is-empty]");
  }
  for (const element of elements) element.toggleAttribute("is-empty", !element.hasChildNodes());
}
