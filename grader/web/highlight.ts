import { type ParseOptions, parse } from "sugar-high/core";
import * as json from "sugar-high/lang/json";
import * as shell from "sugar-high/lang/shell";
import * as typescript from "sugar-high/lang/typescript";
import * as yaml from "sugar-high/lang/yaml";
import { type Html, html } from "../engine/report/html/html.ts";

const LANGUAGES = new Map<string, ParseOptions>([
  ["ts", typescript],
  ["js", typescript],
  ["json", json],
  ["sh", shell],
  ["yaml", yaml],
]);
const COLOURED = ["keyword", "string", "class", "property", "comment"];

/** Each line, coloured by classes. The library's own markup has inline styles, which we forbid. */
export function highlight(code: string, language: string): Html[] {
  const options = LANGUAGES.get(language);
  if (!options) return code.split("\n").map((line) => html`${line}`);
  return parse(code, options).lines.map(({ tokens }) => {
    const parts = tokens.map(({ type, value }) =>
      COLOURED.includes(type) ? html`<span class="code-${type}">${value}</span>` : value,
    );
    return html`${parts}`;
  });
}
