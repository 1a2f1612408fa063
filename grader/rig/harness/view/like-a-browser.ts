// Mends the places where happy-dom, or Node 20, would fail a view that works in a browser.

import { Document, Element, HTMLElement, HTMLOutputElement, type Window } from "happy-dom";

const asText = (value: unknown) => (value === null || value === undefined ? "" : String(value));

/** An `onclick` handler is called with its element as `this`. */
function bound(this: object, handler: unknown): unknown {
  return typeof handler === "function" ? handler.bind(this) : handler;
}

function convertOnSet(prototype: object, name: string, convert: (value: unknown) => unknown): void {
  const original = Object.getOwnPropertyDescriptor(prototype, name);
  Object.defineProperty(prototype, name, {
    ...original,
    set(value: unknown) {
      original?.set?.call(this, convert.call(this, value));
    },
  });
}

// All windows share these classes. Without the conversion, the number 0 would not be shown.
convertOnSet(Element.prototype, "textContent", asText);
convertOnSet(HTMLElement.prototype, "innerText", asText);
convertOnSet(HTMLElement.prototype, "onclick", bound);
convertOnSet(Document.prototype, "onclick", bound);
Object.defineProperty(HTMLOutputElement.prototype, "value", {
  ...Object.getOwnPropertyDescriptor(Element.prototype, "textContent"),
});
const { insertAdjacentText } = Element.prototype;
Element.prototype.insertAdjacentText = function (position, text) {
  insertAdjacentText.call(this, position, asText(text));
};

/** There is no layout, so it reports each element once, as a browser does when it starts to observe. */
class ResizeObserver {
  private readonly report: (entries: object[]) => void;

  constructor(report: (entries: object[]) => void) {
    this.report = report;
  }

  observe(target: Element): void {
    setImmediate(() => this.report([{ target, contentRect: target.getBoundingClientRect() }]));
  }

  unobserve(): void {}

  disconnect(): void {}
}

export function addMissingGlobals(window: Window): void {
  Object.assign(window, { structuredClone, ResizeObserver });
  // happy-dom's selectors understand only this kind of escape.
  const escapeSign = (sign: string) => `\\${sign.codePointAt(0)?.toString(16)} `;
  Object.getPrototypeOf(window.CSS).escape = (it: unknown) =>
    String(it).replace(/^\d|[^\w-]/gu, escapeSign);
  Object.assign(window.Promise, {
    withResolvers() {
      const resolvers = {};
      const promise = new window.Promise((resolve, reject) => {
        Object.assign(resolvers, { resolve, reject });
      });
      return { ...resolvers, promise };
    },
  });
}
