import { brief, type Check, type Json, modern, show, type Tester } from "../../../grader/author.ts";
import { mustSay, textIn } from "./cast.ts";
import type * as Harness from "./harness.ts";

function partsOf(t: Tester, result: Json) {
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
      const text = { type: "text", text: t.random.text() };
      const image = { type: "image", mimeType: "image/png", data: someBase64(t) };
      const content = [text, image, { ...text, text: t.random.text() }];
      t.match(await partsOf(t, { content }), content, "What resultParts returned");

      const [uri, data] = [`docs://documents/${t.random.name()}`, someBase64(t)];
      const mimeType = "application/pdf";
      const cases: [Json, string[]][] = [
        [{ type: "resource_link", uri, name: t.random.name() }, [uri]],
        [{ type: "resource", resource: { uri, text: text.text } }, [uri, text.text]],
        [{ type: "resource", resource: { uri, mimeType, blob: data } }, [mimeType]],
        [{ type: "audio", mimeType: "audio/wav", data }, ["audio/wav"]],
      ];
      for (const [block, words] of cases) {
        const parts = await partsOf(t, { content: [block] });
        t.match(parts, [{ type: "text" }], `The translation of the ${block.type} block`);
        mustSay(t, parts, words, `The translation of the ${block.type} block`);
        t.assert(!textIn(parts).includes(data), "Base64 was passed to the model as text.");
      }
    },
  },
  {
    id: "structured-content",
    title: "Structured content reaches the model, once",
    category: "primitives",
    points: 1,
    rule: brief("If a result has structuredContent and no text block, it is added as JSON text."),
    hints: {
      nudge: "In 2026-07-28 it may be any JSON value, 0 included.",
      outline: "Append JSON.stringify of it, unless it is undefined or some block is text.",
    },
    async run(t) {
      const value = { [t.random.name()]: t.random.int(1, 999) };
      const image = { type: "image", mimeType: "image/png", data: someBase64(t) };
      for (const [structuredContent, content] of [
        [value, []],
        [0, []],
        [value, [image]],
      ]) {
        const parts = await partsOf(t, { content, structuredContent });
        const compact = parts.map((part) => ({
          type: "text",
          text: textIn([part]).replace(/\s/g, ""),
        }));
        mustSay(t, compact, [JSON.stringify(structuredContent)], "What resultParts returned");
      }
      const content = [{ type: "text", text: JSON.stringify(value) }];
      const parts = await partsOf(t, { content, structuredContent: value });
      t.match(parts, content, "With the value already in a text block, the result");
    },
  },
];
