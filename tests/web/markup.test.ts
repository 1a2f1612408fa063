import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { diagramHtml } from "../../grader/engine/report/html/diagram.ts";
import { html, verbatim } from "../../grader/engine/report/html/html.ts";
import { sequenceOf } from "../../grader/engine/report/view.ts";
import { publicFile } from "../../grader/web/files.ts";
import { highlight } from "../../grader/web/highlight.ts";
import { prose, readArticle, withCodeSpans } from "../../grader/web/markdown.ts";
import { decoded } from "../support/text.ts";

const PIECES = ["<b>", "</pre>", "&", "&lt;", '"', "'", "`", "//", "/*", "\n", "\\", " ", "a", "é"];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30 });
const all = (markup, pattern) => [...String(markup).matchAll(pattern)].map(([, found]) => found);

test("any text comes through a template whole, and as text", () => {
  const property = fc.property(awkward, (text) => {
    const markup = String(html`${text}`);
    expect(markup).not.toMatch(/[<>"']/);
    expect(decoded(markup)).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test("templates nest, lists join, and only 0 shows among the falsy values", () => {
  const markup = html`<p>${[html`<i>${"<"}</i>`, false, null, undefined, 0]}</p>`;
  expect(String(markup)).toBe("<p><i>&#60;</i>0</p>");
});

test("control characters in printed text are shown, and its lines are kept", () => {
  expect(String(verbatim("a\x1b[2J\r\nb\u202e"))).toContain("a\\u001b[2J\nb\\u202e");
});

test("highlighting adds colour and changes no character", () => {
  const property = fc.property(awkward, fc.constantFrom("ts", "json", "sh", "text"), (code, as) => {
    const bare = highlight(code, as)
      .join("\n")
      .replace(/<span class="code-\w+">|<\/span>/g, "");
    expect(bare).not.toMatch(/[<>]/);
    expect(decoded(bare).trimEnd()).toBe(code.trimEnd());
  });
  fc.assert(property, { seed: 1 });
  expect(highlight("const a", "ts").join()).toContain('<span class="code-keyword">const</span>');
});

test("a diagram opens only the message at fault, and never tidies a fault away", () => {
  const twice = '{"id":1,"id":2,"result":{}}';
  const transcript = [
    { from: "grader", text: '{"id":1,"method":"ping"}' },
    { from: "student", text: twice },
  ];
  const [asked, answered] = String(diagramHtml(sequenceOf({ transcript, culprit: 1 })))
    .split("<li")
    .slice(1);
  expect(asked).not.toMatch(/<details open|At fault/);
  expect(decoded(asked)).toContain('\n  "method": "ping"\n');
  expect(answered).toMatch(/<details open.*At fault/s);
  expect(decoded(answered)).toContain(twice);
});

test("Markdown brings in no HTML, script, inline style or picture from elsewhere", () => {
  const source = [
    "<b>bold</b> [run](javascript:void(0)) ![a chart](https://example.com/chart.png)",
    "<!-- for authors -->",
    "| a |\n| -: |\n| b |",
  ];
  const markup = String(prose(source.join("\n\n")));
  expect(markup).not.toMatch(/<b>|<a|<img|style=|for authors/);
  expect(markup).toMatch(/&lt;b&gt;bold.*a chart.*class="align-right"/s);
  expect(String(withCodeSpans("`_meta` *a* <T>"))).toBe("<code>_meta</code> *a* &lt;T&gt;");
});

test("every link in every page leads to a page and its heading, or names a file", () => {
  const below = (folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`);
  const files = ["README.md", ...["course", "docs", "labs"].flatMap(below)].map(publicFile);
  const pages = new Map(
    files.filter((it) => it?.endsWith(".md")).map((it) => [`/${it}`, readArticle(it).body]),
  );
  const links = [...pages].flatMap(([page, body]) =>
    all(body, /<a href="([/#][^"]*)"/g).map((href) => (href.startsWith("#") ? page + href : href)),
  );
  const broken = links.filter((link) => {
    const [page, id] = link.split("#");
    return id && !all(pages.get(page), / id="([^"]*)"/g).includes(id);
  });
  const named = [...pages.values()].flatMap((it) => all(it, /title="Open (.*?) in your editor"/g));
  expect(links.length).toBeGreaterThan(100);
  expect([...broken, ...named.filter((file) => !existsSync(join(ROOT, file)))]).toEqual([]);
});
