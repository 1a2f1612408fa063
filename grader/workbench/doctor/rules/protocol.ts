// Rules that hold on any transport, and that only a probe can show to be broken.

import { jsonRpc, legacy, modern } from "../../../engine/course/rules.ts";
import { error, warning } from "./rule.ts";

const VERSIONS = "basic/lifecycle#version-negotiation";
const ERAS = "basic/versioning#backward-compatibility-with-initialization-based-versions";
const PAGES = "server/utilities/pagination";

export const PROTOCOL_RULES = {
  "no-opening": error(
    "server",
    legacy(
      "basic/lifecycle#initialization",
      "A server answers initialize, or else server/discover.",
    ),
  ),
  unanswered: error("json-rpc", jsonRpc("response_object", "Every request gets a response.")),
  crash: error("server", jsonRpc("response_object", "Every request gets a response.")),
  flood: error(
    "stdio",
    legacy("basic/index#messages", "A server sends messages that a client can keep up with."),
  ),
  "id-zero-as-missing": error(
    "json-rpc",
    legacy("basic/index#requests", "Any integer is an id, 0 included."),
  ),
  "string-id-rejected": error("json-rpc", legacy("basic/index#requests", "Any string is an id.")),
  "integer-id-as-float": warning(
    "json-rpc",
    jsonRpc("request_object", "A numeric id has no fractional part."),
  ),
  "null-id-as-notification": warning(
    "json-rpc",
    legacy("basic/index#requests", "A null id is invalid. It makes no notification."),
  ),
  "non-utf8-output": error("stdio", legacy("basic/transports", "Messages are encoded as UTF-8.")),
  "crash-on-bad-json": warning(
    "json-rpc",
    jsonRpc("error_object", "Text that is no request is refused, and the server goes on."),
  ),
  "unknown-method": error("json-rpc", jsonRpc("error_object", "An unknown method gets -32601.")),
  "error-code": warning(
    "server",
    jsonRpc("error_object", "Bad JSON gets -32700, and bad params get -32602."),
  ),
  ping: error(
    "server",
    legacy("basic/utilities/ping#behavior-requirements", "A ping gets an empty result."),
  ),
  "crash-on-cancel": error(
    "long-calls",
    legacy(
      "basic/utilities/cancellation#timing-considerations",
      "A cancellation that comes too late does no harm.",
    ),
  ),
  "reply-after-cancel": warning(
    "long-calls",
    legacy(
      "basic/utilities/cancellation#behavior-requirements",
      "A cancelled request gets no response.",
    ),
  ),
  "early-request": warning(
    "server",
    legacy(
      "basic/lifecycle#initialization",
      "Until notifications/initialized, a server asks for nothing but a ping.",
    ),
  ),
  "initialized-wrong-name": error(
    "server",
    legacy("basic/lifecycle#initialization", "notifications/initialized ends the handshake."),
  ),
  "version-negotiation": error(
    "server",
    legacy(VERSIONS, "A server repeats a version that it supports, and otherwise offers one."),
  ),
  "version-refused": warning(
    "server",
    legacy(VERSIONS, "An unknown version gets the offer of the server's newest."),
  ),
  "version-hardcoded": warning(
    "server",
    legacy(VERSIONS, "A server that can speak the version asked for answers with it."),
  ),
  "exit-on-discover-probe": warning(
    "stateless",
    modern(
      "basic/transports/stdio#backward-compatibility",
      "Clients may send server/discover first, and then fall back to initialize.",
    ),
  ),
  "probe-mishandled": warning(
    "stateless",
    modern(ERAS, "Clients tell the era from a prompt, plain refusal of a newer request."),
  ),
  "versions-not-named": warning(
    "stateless",
    modern(ERAS, "A server with no handshake names its versions when it refuses initialize."),
  ),
  "capability-not-declared": error(
    "surface",
    legacy("server/tools#capabilities", "A server declares each feature that it serves."),
  ),
  "declared-not-served": error(
    "surface",
    legacy("basic/lifecycle#operation", "A declared capability is served."),
  ),
  "optional-params-required": error(
    "server",
    legacy("schema", "A list request and a ping need no params."),
  ),
  "list-changed-never-sent": warning(
    "server",
    legacy(
      "server/tools#list-changed-notification",
      "A server that declares listChanged announces each change.",
    ),
  ),
  "endless-pages": warning(
    "long-calls",
    legacy(
      `${PAGES}#implementation-guidelines`,
      "A cursor leads on to the next page, and the last page has none.",
    ),
  ),
  "bad-cursor-accepted": warning(
    "long-calls",
    legacy(`${PAGES}#error-handling`, "An invalid cursor gets -32602."),
  ),
  "duplicate-name": warning(
    "server",
    legacy("server/tools#tool-names", "A name or URI is listed once."),
  ),
  "invalid-schema": error(
    "server",
    legacy(
      "basic/index#schema-validation",
      "A schema is valid in its dialect, which is 2020-12 unless it names another.",
    ),
  ),
  "invalid-uri": error(
    "server",
    legacy("server/resources#custom-uri-schemes", "URIs follow RFC 3986, and templates RFC 6570."),
  ),
  "unsafe-icon": warning(
    "server",
    legacy("basic/index#icons", "Clients take an icon only from an https: or data: URI."),
  ),
  "listed-not-served": warning(
    "server",
    legacy("server/resources#reading-resources", "What is listed can be fetched."),
  ),
  "unknown-resource": warning(
    "server",
    legacy("server/resources#error-handling", "A missing resource gets -32002."),
  ),
  "prompt-error": warning(
    "server",
    legacy("server/prompts#error-handling", "An unknown prompt or a missing argument gets -32602."),
  ),
  "completion-error": warning(
    "long-calls",
    legacy(
      "server/utilities/completion#error-handling",
      "Completion for an unknown prompt gets -32602.",
    ),
  ),
  "log-level": warning(
    "long-calls",
    legacy("server/utilities/logging#error-handling", "An unknown log level gets -32602."),
  ),
  "unknown-tool-as-result": warning(
    "server",
    legacy("server/tools#error-handling", "An unknown tool gets the error -32602."),
  ),
  "tool-failure": warning(
    "server",
    legacy("server/tools#error-handling", "A tool that fails gives a result with isError."),
  ),
  "arguments-not-validated": error(
    "server",
    legacy("server/tools#security-considerations", "A server validates a tool's input."),
  ),
  "output-schema-unfulfilled": error(
    "server",
    legacy("server/tools#output-schema", "structuredContent fits the outputSchema."),
  ),
  "structured-without-text": warning(
    "server",
    legacy("server/tools#structured-content", "structuredContent is repeated in a text block."),
  ),
  "missing-meta-wrong-code": error(
    "stateless",
    modern("basic/index#meta", "A request that lacks a required _meta field gets -32602."),
  ),
  "unsupported-version": error(
    "stateless",
    modern(
      "basic/versioning#protocol-version-negotiation",
      "An unsupported version gets -32022, with the supported and the requested.",
    ),
  ),
  "version-checked-once": warning(
    "stateless",
    modern("basic/index#statelessness", "Each request is judged by its own version."),
  ),
  "missing-resource": error(
    "stateless",
    modern("server/resources#error-handling", "A missing resource gets -32602."),
  ),
  "server-info": warning(
    "stateless",
    modern("basic/index#meta", "A result names the server in its _meta."),
  ),
  "unknown-result-type": error(
    "stateless",
    modern(
      "basic/index#resulttype",
      "A resultType comes from the core protocol or a declared extension.",
    ),
  ),
  "old-error-range": warning(
    "stateless",
    modern("basic/index#error-codes", "New servers use no code from -32000 to -32019."),
  ),
  "extension-name": error(
    "tasks",
    modern(
      "basic/versioning#extension-negotiation",
      "An extension's name is a _meta key with a prefix.",
    ),
  ),
  "cache-scope": error(
    "stateless",
    modern(
      "server/utilities/caching#interaction-with-pagination",
      "All pages of a list have one cacheScope.",
    ),
  ),
  "list-order": warning(
    "stateless",
    modern("server/tools#capabilities", "Tools are listed in the same order every time."),
  ),
  "header-mark": error(
    "stateless",
    modern(
      "server/tools#x-mcp-header",
      "x-mcp-header gives a unique header name to a string, integer or boolean property.",
    ),
  ),
};
