// Given: the fixtures that return content of each kind (lab 02).

import type { Content, PromptResult, Resource } from "../02-server/protocol.ts";
import type { Server } from "../02-server/server.ts";
import { STRING, say, text, tool } from "./fixture-kit.ts";

/** One grey pixel, and two samples of silence. */
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";
const WAV = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==";

const IMAGE: Content = { type: "image", data: PNG, mimeType: "image/png" };

export function addContentTools({ tools }: Server): void {
  const returning = (name: string, description: string, ...content: Content[]) =>
    tools.add(tool(name, description), () => ({ content }));

  returning("test_simple_text", "Returns text", text("Hello from your own MCP library."));
  returning("test_image_content", "Returns an image", IMAGE);
  returning("test_audio_content", "Returns a sound", {
    type: "audio",
    data: WAV,
    mimeType: "audio/wav",
  });
  returning("test_embedded_resource", "Returns a resource", embedded("test://embedded-resource"));
  returning(
    "test_multiple_content_types",
    "Returns text, an image and a resource",
    text("Three kinds of content:"),
    IMAGE,
    embedded("test://mixed-content-resource"),
  );
  tools.add(tool("test_error_handling", "Always fails"), () => {
    throw new Error("This tool fails on purpose");
  });
  tools.add(tool("greet", "Greets someone", { name: STRING }), ({ name }) =>
    say(`Hello, ${name}!`),
  );
  tools.add(
    tool("test_region_header", "Repeats a region, which over HTTP is also sent as a header", {
      region: { ...STRING, "x-mcp-header": "Region" },
    }),
    ({ region }) => say(`Served in ${region}`),
  );
  tools.add(
    {
      name: "json_schema_2020_12_tool",
      description: "Takes a contact, described with many JSON Schema keywords",
      inputSchema: {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        type: "object",
        $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: STRING } } },
        properties: { address: { $ref: "#/$defs/address" }, phone: STRING, email: STRING },
        allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
        if: { required: ["address"] },
        // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
        then: { required: ["phone"] },
        else: { required: ["email"] },
        additionalProperties: false,
      },
    },
    () => say("Contact noted"),
  );
}

export function addResources({ resources }: Server): void {
  const fixed = (resource: Resource, mimeType: string, body: { text: string } | { blob: string }) =>
    resources.add({ ...resource, mimeType }, (uri) => ({ contents: [{ uri, mimeType, ...body }] }));

  fixed({ uri: "test://static-text", name: "text", description: "A fixed text" }, "text/plain", {
    text: "This text never changes.",
  });
  fixed({ uri: "test://static-binary", name: "pixel", description: "One pixel" }, "image/png", {
    blob: PNG,
  });
  fixed(
    { uri: "test://watched-resource", name: "watched", description: "Open to subscribers" },
    "text/plain",
    {
      text: "Watch this space.",
    },
  );
  resources.templates.add(
    { uriTemplate: "test://template/{id}/data", name: "record", description: "A record by its id" },
    (uri, { id }) => ({
      contents: [{ uri, mimeType: "application/json", text: JSON.stringify({ id }) }],
    }),
  );
}

export function addPrompts({ prompts }: Server): void {
  const needs = (...names: string[]) => names.map((name) => ({ name, required: true }));

  prompts.add({ name: "test_simple_prompt", description: "Has no arguments" }, () =>
    fromUser(text("Say something kind.")),
  );
  prompts.add(
    {
      name: "test_prompt_with_arguments",
      description: "Compares two things",
      arguments: needs("arg1", "arg2"),
    },
    ({ arg1, arg2 }) => fromUser(text(`Compare ${arg1} with ${arg2}.`)),
  );
  prompts.add(
    {
      name: "test_prompt_with_embedded_resource",
      description: "Embeds a resource",
      arguments: needs("resourceUri"),
    },
    ({ resourceUri = "" }) => fromUser(embedded(resourceUri), text("Sum this up.")),
  );
  prompts.add({ name: "test_prompt_with_image", description: "Holds an image" }, () =>
    fromUser(IMAGE, text("Describe this image.")),
  );
}

export function fromUser(...contents: Content[]): PromptResult {
  return { messages: contents.map((content) => ({ role: "user", content })) };
}

function embedded(uri: string): Content {
  return {
    type: "resource",
    resource: { uri, mimeType: "text/plain", text: "Text that came along." },
  };
}
