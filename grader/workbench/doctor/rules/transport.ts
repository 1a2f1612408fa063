import { legacy, modern } from "../../../engine/course/rules.ts";
import { error, warning } from "./rule.ts";

const stdio = (says: string) => legacy("basic/transports#stdio", says);
const posting = (says: string) => legacy("basic/transports#sending-messages-to-the-server", says);
const origins = (says: string) => legacy("basic/transports#security-warning", says);
const sessions = (says: string) => legacy("basic/transports#session-management", says);
const versions = (says: string) => legacy("basic/transports#protocol-version-header", says);
const stateless = (anchor: string, says: string) =>
  modern(`basic/transports/streamable-http#${anchor}`, says);

export const STDIO_RULES = {
  "pretty-printed-json": error("stdio", stdio("A message has no line break in it.")),
  "content-length-framing": error(
    "stdio",
    stdio("Messages are delimited by newlines, with no headers."),
  ),
  "stdout-not-flushed": error("stdio", stdio("Each message goes out at once, ended by a newline.")),
  "no-exit-on-eof": warning(
    "stdio",
    modern("basic/transports/stdio#shutdown", "A server exits soon after its stdin closes."),
  ),
  "exit-before-replies": warning(
    "stdio",
    legacy(
      "basic/lifecycle#shutdown",
      "Closing stdin asks for a graceful end, so running requests may finish.",
    ),
  ),
};

export const HTTP_RULES = {
  unreachable: error(
    "http",
    legacy("basic/transports#streamable-http", "A server has one endpoint that takes POST."),
  ),
  unauthorized: error(
    "auth",
    legacy(
      "basic/authorization#token-requirements",
      "A protected server needs a token on every request.",
    ),
  ),
  "rate-limited": warning(
    "http",
    legacy("server/tools#security-considerations", "A server limits how often it is asked."),
  ),
  "auth-metadata": error(
    "auth",
    legacy(
      "basic/authorization#protected-resource-metadata-discovery-requirements",
      "A protected server publishes metadata that names its authorization servers.",
    ),
  ),
  "notification-not-202": error("http", posting("An accepted notification gets 202 and no body.")),
  "request-stream-202": error(
    "http",
    posting("202 is for notifications. A request gets its response, with 200."),
  ),
  "response-content-type": error(
    "http",
    posting("A request is answered as application/json or text/event-stream."),
  ),
  "stream-left-open": warning("http", posting("A request's stream ends after its response.")),
  "stream-not-primed": warning(
    "http",
    posting("A request's stream starts with an event that has an id and no data."),
  ),
  "event-id-reused": error(
    "http",
    legacy("basic/transports#resumability-and-redelivery", "An event id is unique in its session."),
  ),
  "origin-not-validated": error("http", origins("A foreign Origin gets 403.")),
  "origin-compared-to-host": error(
    "http",
    origins("Origin is validated so that DNS rebinding fails."),
  ),
  "get-not-405": error(
    "http",
    legacy(
      "basic/transports#listening-for-messages-from-the-server",
      "GET gets 405, or an event stream with no responses on it.",
    ),
  ),
  "session-id": error("http", sessions("A session id holds only visible ASCII.")),
  "session-id-guessable": warning(
    "http",
    sessions("A session id is unique and cannot be guessed."),
  ),
  "session-missing": warning(
    "http",
    sessions("A request that lacks a required session id gets 400."),
  ),
  "stale-session-not-404": error("http", sessions("The id of a session that has ended gets 404.")),
  "version-header-on-initialize": error(
    "http",
    versions("The version header starts after initialize."),
  ),
  "version-header-ignored": error(
    "http",
    versions("An unsupported MCP-Protocol-Version gets 400."),
  ),
  "required-header-not-enforced": error(
    "stateless",
    stateless(
      "server-validation",
      "A header that is missing or unlike the body gets 400 and -32020.",
    ),
  ),
  "header-not-decoded": error(
    "stateless",
    stateless("value-encoding", "A Base64 header is decoded before it is compared."),
  ),
  "error-status": error(
    "stateless",
    stateless(
      "protocol-version-header",
      "An unknown method gets 404. A bad version or _meta gets 400.",
    ),
  ),
  "stream-buffering": warning(
    "stateless",
    stateless("receiving-messages", "An event stream has the header X-Accel-Buffering: no."),
  ),
  "old-http-not-refused": warning(
    "stateless",
    stateless(
      "earlier-streamable-http-revisions",
      "With no handshake, GET and DELETE get 405 and session ids are ignored.",
    ),
  ),
};
