import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import {
  anyList,
  brief,
  type Check,
  containing,
  modern,
  show,
  someTextBlock,
  type Tester,
} from "../../../grader/author.ts";
import { mustSay, someBase64, textIn } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

export function partsOf(t: Tester, result: CallToolResult) {
  t.note(`resultParts(${show(result, 400)})`);
  return t.harness<typeof Harness>().resultParts(result);
}

/** Fails unless the value is added, as JSON text, to the translation of these blocks. */
export async function mustAdd(t: Tester, content: ContentBlock[], structuredContent: unknown) {
  const what = "What resultParts returned";
  const parts = t.match(await partsOf(t, { content, structuredContent }), anyList, what);
  const texts = parts.map((part) => textIn(t, [part], what).replace(/\s/g, ""));
  const compact = texts.map((text) => ({ type: "text", text }));
  mustSay(t, compact, [JSON.stringify(structuredContent)], what);
  const count = `With ${content.length} block(s) and structuredContent, the number of parts`;
  t.match(parts.length, content.length + 1, count);
}

export const parts: Check[] = [
  {
    id: "every-block",
    title: "No kind of content is dropped",
    category: "primitives",
    points: 3,
    about: "4 blockPart",
    rule: modern(
      "server/tools#tool-result",
      "A result may hold text, images, audio, links to resources and embedded resources.",
    ),
    nudge:
      "Which kinds of block does your code handle? What would the model see of each of the others?",
    outline:
      "Switch on `block.type`. Pass text and images on. Make text from the others: the URI " +
      "for a `resource_link`, `leftOut(mimeType)` for audio, and `quoted(uri, body)` for a " +
      "`resource`, where the body is its text, or `leftOut(mimeType)` for a blob.",
    async run(t) {
      const text = someTextBlock(t);
      const images = ["image/png", "image/webp"].map(
        (mimeType) => ({ type: "image", mimeType, data: someBase64(t) }) as const,
      );
      const uri = `docs://documents/${t.random.name()}%20A?v=1#top`;
      const [data, long] = [someBase64(t), `${"Line.\n".repeat(2000)}${t.random.text()}`];
      const [pdf, png] = ["application/pdf", "image/png"];
      const cases: [ContentBlock, string[]][] = [
        [{ type: "resource_link", uri, name: t.random.name() }, [uri]],
        [{ type: "resource_link", uri, name: "a", title: "A", description: "Long." }, [uri]],
        [{ type: "resource", resource: { uri, text: text.text } }, [uri, text.text]],
        [{ type: "resource", resource: { uri, mimeType: "image/svg+xml", text: long } }, [long]],
        [{ type: "resource", resource: { uri, mimeType: pdf, blob: data } }, [pdf]],
        [{ type: "resource", resource: { uri, mimeType: png, blob: data } }, [png]],
        [{ type: "resource", resource: { uri, blob: data } }, []],
        [{ type: "audio", mimeType: "audio/wav", data }, ["audio/wav"]],
        [{ type: "audio", mimeType: "audio/ogg", data }, ["audio/ogg"]],
      ];
      for (const [block, words] of cases) {
        const parts = await partsOf(t, { content: [block] });
        const what = `The translation of the ${block.type} block`;
        t.match(parts, [{ type: "text" }], what);
        mustSay(t, parts, words, what);
        const hasBase64 = textIn(t, parts, what).includes(data.slice(0, 16));
        t.assert(!hasBase64, "Base64 was passed to the model as text.");
      }

      t.about = "4 resultParts";
      t.match(await partsOf(t, { content: images }), images, "What resultParts returned");
      const link = { type: "resource_link", uri, name: t.random.name() } as const;
      const rest = [text, text, ...images, { ...text, text: long }];
      const wanted = [{ type: "text", text: containing(uri) }, ...rest];
      t.match(await partsOf(t, { content: [link, ...rest] }), wanted, "What resultParts returned");
    },
  },
  {
    id: "structured-content",
    title: "Structured content reaches the model, once",
    category: "primitives",
    points: 1,
    about: "4 resultParts",
    rule: brief("If a result has structuredContent and no text block, it is added as JSON text."),
    nudge: "In 2026-07-28 it may be any JSON value, 0 included.",
    outline:
      "Map `blockPart` over `content`. Append `text(JSON.stringify(structuredContent))`, unless it is undefined or some block is text.",
    async run(t) {
      const value = { [t.random.name()]: t.random.int(1, 999), more: { list: [null] } };
      const image = { type: "image", mimeType: "image/png", data: someBase64(t) } as const;
      const embedded = { type: "resource", resource: { uri: "docs://a", text: "A" } } as const;
      await mustAdd(t, [], value);
      await mustAdd(t, [], 0);
      await mustAdd(t, [image], value);
      await mustAdd(t, [embedded, { type: "resource_link", uri: "docs://b", name: "b" }], value);

      const json = { type: "text", text: JSON.stringify(value) } as const;
      for (const content of [[json], [image, someTextBlock(t), image]]) {
        const parts = await partsOf(t, { content, structuredContent: value });
        t.match(parts, content, "With a text block already there, what resultParts returned");
      }
    },
  },
];
