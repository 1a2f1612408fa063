import { posix } from "node:path";
import markdownIt, { type Token } from "markdown-it";
import { Html } from "../engine/report/html/html.ts";
import { addressOf, publicFile, readText } from "./files.ts";
import { highlight } from "./highlight.ts";

export interface Article {
  title: string;
  body: Html;
}

const markdown = markdownIt({
  html: false,
  linkify: true,
  highlight(code, language, attributes) {
    const isWire = attributes.startsWith("recorded=");
    return highlight(code.trimEnd(), isWire ? "json" : language).join("\n");
  },
});
// Otherwise "README.md" is a site in Moldova.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Tables and code can scroll sideways, which the keyboard can do only to what takes the focus.
for (const kind of ["fence", "code_block"]) {
  const draw = markdown.renderer.rules[kind];
  if (draw)
    markdown.renderer.rules[kind] = (...args) => draw(...args).replace("<pre", '<pre tabindex="0"');
}
markdown.renderer.rules.table_open = () => '<div class="table" tabindex="0"><table>';
markdown.renderer.rules.table_close = () => "</table></div>";

const codeSpansOnly = markdownIt("zero").enable("backticks");

/** A file of the kit, with its first heading taken out as the title. */
export function readArticle(file: string): Article {
  const tokens = tokensOf(readText(file), posix.dirname(file));
  nameHeadings(tokens);
  const heading = tokens[0]?.tag === "h1" ? tokens.splice(0, 3)[1] : undefined;
  return { title: heading ? textOf(heading) : file, body: render(tokens) };
}

/** Markdown whose links start from the kit's root. */
export function prose(text: string): Html {
  return render(tokensOf(text, "."));
}

export function phrase(text: string): Html {
  return render(adapt(markdown.parseInline(text, {}), "."));
}

/** For texts that were written for a terminal, in which only backticks mean anything. */
export function withCodeSpans(text: string): Html {
  return new Html(codeSpansOnly.renderInline(text));
}

function render(tokens: Token[]): Html {
  return new Html(markdown.renderer.render(tokens, markdown.options, {}));
}

function tokensOf(text: string, folder: string): Token[] {
  const isComment = ({ type, content }: Token) => type === "inline" && /^<!--.*-->$/s.test(content);
  return adapt(markdown.parse(text, {}), folder).filter((token) => !isComment(token));
}

function adapt(tokens: Token[], folder: string): Token[] {
  for (const [at, token] of tokens.entries()) {
    // An empty corner of a table is the heading of nothing.
    if (token.type === "th_open" && tokens[at + 1]?.content === "") token.tag = "td";
    if (token.type === "th_close" && tokens[at - 1]?.content === "") token.tag = "td";
    // A cell's alignment comes as an inline style, which the content security policy forbids.
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", String(style).replace("text-align:", "align-")]];
    if (token.type === "link_open") resolveLink(token, folder);
    if (token.type === "image") resolveImage(token, folder);
    adapt(token.children ?? [], folder);
  }
  return tokens;
}

/** A link to a file that has no page, such as a solution, stays as words that name the file. */
function resolveLink(link: Token, folder: string): void {
  const href = String(link.attrGet("href"));
  if (href.startsWith("#") || URL.canParse(href)) return;
  const [path = "", fragment] = href.split("#");
  const target = pathFrom(folder, path);
  const file = publicFile(target);
  link.attrs = file
    ? [["href", addressOf(file) + (fragment ? `#${fragment}` : "")]]
    : [["title", `Open ${target} in your editor`]];
}

/** A picture from elsewhere would be a call to the network, so its description stands in. */
function resolveImage(image: Token, folder: string): void {
  const file = publicFile(pathFrom(folder, String(image.attrGet("src"))));
  if (file) image.attrSet("src", addressOf(file));
  else image.type = "text";
}

function pathFrom(folder: string, link: string): string {
  return posix.join(link.startsWith("/") ? "." : folder, markdown.normalizeLinkText(link));
}

/** Gives headings the ids that GitHub gives them, since the same links must work there. */
function nameHeadings(tokens: Token[]): void {
  const uses = new Map<string, number>();
  for (const [index, token] of tokens.entries()) {
    const words = token.type === "heading_open" && tokens[index + 1];
    if (!words) continue;
    const slug = textOf(words)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const before = uses.get(slug) ?? 0;
    uses.set(slug, before + 1);
    token.attrSet("id", before === 0 ? slug : `${slug}-${before}`);
  }
}

function textOf({ children }: Token): string {
  return (children ?? []).map(({ content }) => content).join("");
}
