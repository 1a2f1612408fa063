import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import manifest from "../package.json" with { type: "json" };

/** The SDK may call this more than once for one client, so keep state outside of it. */
export function createServer(): McpServer {
  const server = new McpServer({ name: manifest.name, version: manifest.version });

  server.registerTool(
    "count_words",
    {
      title: "Count words",
      description:
        "Counts the words in a text, in any language. Use it when a text has to keep to a limit. " +
        "It returns the number of words, in which punctuation does not count.",
      inputSchema: z.object({ text: z.string().describe("The text whose words to count") }),
      outputSchema: z.object({ words: z.number().describe("How many words the text has") }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ text }) => {
      let words = 0;
      for (const { isWordLike } of new Intl.Segmenter("en", { granularity: "word" }).segment(
        text,
      )) {
        if (isWordLike) words++;
      }
      // The text is for hosts that do not read structured content.
      return {
        content: [{ type: "text", text: JSON.stringify({ words }) }],
        structuredContent: { words },
      };
    },
  );

  return server;
}
