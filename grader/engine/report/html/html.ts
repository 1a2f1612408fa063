// Builds pages from templates in which everything is text, unless it was built the same way.

import { plain } from "../text.ts";

/** Markup that can go into a page as it is. Construct one only from markup that is known safe. */
export class Html {
  private readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }

  toString(): string {
    return this.markup;
  }
}

/** `false`, `null` and `undefined` leave nothing, so that `${condition && html`…`}` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/**
 * Escapes each value, for an element's content or a quoted attribute. That does not make a
 * stranger's text safe as a link, a style or a script.
 */
export function html(template: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(String.raw({ raw: template }, ...values.map(markupOf)));
}

/** Someone else's lines of text, with control characters made visible as in the terminal. */
export function verbatim(text: string): Html {
  return html`<pre class="verbatim">\n${text.split(/\r?\n/).map(plain).join("\n")}</pre>`;
}

function markupOf(value: Content): string {
  if (value instanceof Html) return value.toString();
  if (Array.isArray(value)) return value.map(markupOf).join("");
  if (value === false || value === null || value === undefined) return "";
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
