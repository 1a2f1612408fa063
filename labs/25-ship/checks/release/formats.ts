// The shapes of the registry's server.json (2025-12-11) and of an MCPB manifest (0.3).

import * as v from "valibot";
import { show } from "../../../../grader/author.ts";

const text = v.string();
const flag = v.optional(v.boolean());
const optionalText = v.optional(text);
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item));
const filled = v.pipe(text, v.regex(/\S/, "should not be empty"));
const upTo = (length: number) =>
  v.pipe(
    filled,
    v.check((it) => [...it].length <= length, `should have at most ${length} characters`),
  );
const url = v.pipe(text, v.url("should be a URL"));
const https = v.pipe(url, v.startsWith("https://", "should start with https://"));

const exactVersion = v.pipe(
  upTo(255),
  v.check(
    (it) => !/^latest$|^[\^~<>=]|\|\|| - |(^|\.)[x*](\.|$)/i.test(it.trim()),
    'should be one exact version, and no range or "latest"',
  ),
);

const input = {
  description: optionalText,
  format: v.optional(v.picklist(["string", "number", "boolean", "filepath"])),
  isRequired: flag,
  isSecret: flag,
  value: optionalText,
  default: optionalText,
  placeholder: optionalText,
  choices: list(text),
};
const namedInput = v.object({ ...input, name: filled });
const argument = v.variant("type", [
  v.object({ ...input, type: v.literal("named"), name: filled }),
  v.object({ ...input, type: v.literal("positional"), valueHint: optionalText }),
]);
const remote = v.object({
  type: v.picklist(["streamable-http", "sse"]),
  url: v.pipe(text, v.regex(/^https?:\/\/\S+$/, "should be a URL")),
  headers: list(namedInput),
});

const registryPackage = v.pipe(
  v.object({
    registryType: filled,
    registryBaseUrl: v.optional(url),
    identifier: v.pipe(text, v.regex(/^\S+$/, "should be a name or a URL, with no space")),
    version: v.optional(exactVersion),
    fileSha256: v.optional(v.pipe(text, v.regex(/^[a-f\d]{64}$/, "should be 64 hex digits"))),
    transport: v.variant("type", [v.object({ type: v.literal("stdio") }), remote]),
    runtimeHint: optionalText,
    runtimeArguments: list(argument),
    packageArguments: list(argument),
    environmentVariables: list(namedInput),
  }),
  v.check(
    (it) => it.registryType !== "mcpb" || (!!it.fileSha256 && /^https:.*mcp/i.test(it.identifier)),
    'should have a fileSha256 and a URL with "mcp" in it, as a bundle',
  ),
);

const SERVER_NAME = /^[a-z\d-]+(\.[a-z\d-]+)+\/[a-z\d][\w.-]*[a-z\d]$/i;

export const serverJson = v.object({
  $schema: v.literal(
    "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
  ),
  name: v.pipe(
    upTo(200),
    v.regex(SERVER_NAME, "should be a reversed domain, one slash and a name: io.github.USER/NAME"),
  ),
  title: v.optional(upTo(100)),
  description: upTo(100),
  version: exactVersion,
  websiteUrl: v.optional(https),
  repository: v.optional(v.object({ url, source: filled })),
  icons: list(v.object({ src: https })),
  packages: list(registryPackage),
  remotes: list(remote),
});

const launch = { command: text, args: list(text), env: v.optional(v.record(text, text)) };

export const mcpConfig = v.strictObject({
  ...launch,
  platform_overrides: v.optional(v.record(text, v.partial(v.strictObject(launch)))),
});

const option = v.strictObject({
  type: v.picklist(["string", "number", "boolean", "directory", "file"]),
  title: filled,
  description: filled,
  required: flag,
  default: v.optional(v.union([text, v.number(), v.boolean(), v.array(text)])),
  multiple: flag,
  sensitive: flag,
  min: v.optional(v.number()),
  max: v.optional(v.number()),
});

export const manifestJson = v.strictObject({
  $schema: optionalText,
  manifest_version: v.literal("0.3"),
  name: filled,
  display_name: optionalText,
  version: text,
  description: filled,
  long_description: optionalText,
  author: v.strictObject({
    name: filled,
    email: v.optional(v.pipe(text, v.email("should be an email address"))),
    url: v.optional(url),
  }),
  repository: v.optional(v.strictObject({ type: text, url })),
  homepage: v.optional(url),
  documentation: v.optional(url),
  support: v.optional(url),
  icon: optionalText,
  icons: list(v.strictObject({ src: text, size: text, theme: optionalText })),
  screenshots: list(text),
  localization: v.optional(v.strictObject({ resources: text, default_locale: text })),
  server: v.strictObject({ type: v.literal("node"), entry_point: text, mcp_config: mcpConfig }),
  tools: list(v.strictObject({ name: text, description: optionalText })),
  tools_generated: flag,
  prompts: list(
    v.strictObject({ name: text, description: optionalText, arguments: list(text), text }),
  ),
  prompts_generated: flag,
  keywords: list(text),
  license: optionalText,
  privacy_policies: list(url),
  compatibility: v.optional(
    v.strictObject({
      claude_desktop: optionalText,
      platforms: list(v.picklist(["darwin", "win32", "linux"])),
      runtimes: v.optional(v.strictObject({ python: optionalText, node: optionalText })),
    }),
  ),
  user_config: v.optional(v.record(text, option)),
  _meta: v.optional(v.record(text, v.record(text, v.unknown()))),
});

/** The value if it fits, or else `refuse` hears what is wrong with it. */
export function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  refuse: (problems: string) => never,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortPipeEarly: true });
  return result.success ? result.output : refuse(result.issues.slice(0, 4).map(inWords).join(" "));
}

function inWords(issue: v.BaseIssue<unknown>): string {
  const { kind, expected, input, message } = issue;
  const place = show(v.getDotPath(issue) ?? "it");
  if (expected === "never") return `The format has no key ${place}.`;
  if (input === undefined) return `${place} is missing.`;
  const should = kind === "validation" ? message : `should be ${expected}`;
  return `${place} ${should}, but is ${show(input, 50)}.`;
}
