import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import {
  anyList,
  brief,
  type Check,
  modern,
  show,
  someTextBlock,
  type Tester,
} from "../../../grader/author.ts";
import { mustSay, textIn } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

function partsOf(t: Tester, result: CallToolResult) {
  t.note(`resultParts(${show(result, 400)})`);
  return t.harness<typeof Harness>().resultParts(result);
}

const someBase64 = (t: Tester) => Buffer.from(t.random.text()).toString("base64");

export const parts: Check[] = [
  {
    id: "every-block",
    title: "No kind of content is dropped",
    category: "primitives",
    points: 3,
    about: "4 resultParts",
    rule: modern(
      "server/tools#tool-result",
      "A result may hold text, images, audio, links to resources and embedded resources.",
    ),
    hints: {
      nudge:
        "A host that keeps only text blocks tells the model that a screenshot tool returned nothing.",
      outline: "Switch on block.type. `quoted` and `leftOut`, further down, do the wording.",
    },
    async run(t) {
      const text = someTextBlock(t);
      const image = { type: "image", mimeType: "image/png", data: someBase64(t) } as const;
      const content = [text, image, { ...text, text: t.random.text() }];
      t.match(await partsOf(t, { content }), content, "What resultParts returned");

      const [uri, data] = [`docs://documents/${t.random.name()}`, someBase64(t)];
      const mimeType = "application/pdf";
      const cases: [ContentBlock, string[]][] = [
        [{ type: "resource_link", uri, name: t.random.name() }, [uri]],
        [{ type: "resource", resource: { uri, text: text.text } }, [uri, text.text]],
        [{ type: "resource", resource: { uri, mimeType, blob: data } }, [mimeType]],
        [{ type: "audio", mimeType: "audio/wav", data }, ["audio/wav"]],
      ];
      for (const [block, words] of cases) {
        const parts = await partsOf(t, { content: [block] });
        const what = `The translation of the ${block.type} block`;
        t.match(parts, [{ type: "text" }], what);
        mustSay(t, parts, words, what);
        t.assert(!textIn(t, parts, what).includes(data), "Base64 was passed to the model as text.");
      }
    },
  },
  {
    id: "structured-content",
    title: "Structured content reaches the model, once",
    category: "primitives",
    points: 1,
    about: "4 resultParts",
    rule: brief("If a result has structuredContent and no text block, it is added as JSON text."),
    hints: {
      nudge: "In 2026-07-28 it may be any JSON value, 0 included.",
      outline: "Append JSON.stringify of it, unless it is undefined or some block is text.",
    },
    async run(t) {
      const value = { [t.random.name()]: t.random.int(1, 999) };
      const image = { type: "image", mimeType: "image/png", data: someBase64(t) } as const;
      const what = "What resultParts returned";
      for (const result of [
        { content: [], structuredContent: value },
        { content: [], structuredContent: 0 },
        { content: [image], structuredContent: value },
      ]) {
        const parts = t.match(await partsOf(t, result), anyList, what);
        const texts = parts.map((part) => textIn(t, [part], what).replace(/\s/g, ""));
        const compact = texts.map((text) => ({ type: "text", text }));
        mustSay(t, compact, [JSON.stringify(result.structuredContent)], what);
      }
      const content = [{ type: "text" as const, text: JSON.stringify(value) }];
      const parts = await partsOf(t, { content, structuredContent: value });
      t.match(parts, content, "With the value already in a text block, the result");
    },
  },
];
