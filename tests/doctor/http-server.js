// Serves the faulty server on loopback, with the faults of Streamable HTTP.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { parseJson } from "../../grader/engine/wire/json.ts";
import { faultyServer, LEGACY, nestDeeply, refusal, versionOf } from "./faulty-server.js";

const STATUS = { "-32601": 404, "-32022": 400, "-32020": 400, "-32602": 400 };

export async function serveHttp(faults, mangle = (reply) => reply) {
  const has = (fault) => faults.includes(fault);
  const sessions = new Set();
  const requests = [];
  let lastEvent = 0;
  const resumable = new Map();

  function allows({ origin, host }) {
    return (
      !origin ||
      has("origin-not-validated") ||
      (has("origin-compared-to-host") && origin === `http://${host}`)
    );
  }

  function mismatches({ method, params }, headers) {
    const wrapped = !has("header-not-decoded") && /^=\?base64\?(.*)\?=$/.exec(headers["mcp-name"]);
    const name = wrapped ? atob(wrapped[1]) : headers["mcp-name"];
    return (
      headers["mcp-protocol-version"] !== versionOf({ params }) ||
      headers["mcp-method"] !== method ||
      (name !== (params.name ?? params.uri) && !has("required-header-not-enforced"))
    );
  }

  /** The status with which a request of the handshake era is turned away, if it is. */
  function sessionStatus(message, { "mcp-protocol-version": version, "mcp-session-id": session }) {
    if (message?.method === "initialize")
      return !version && has("version-header-on-initialize") && 400;
    if (version && !LEGACY.includes(version) && !has("version-header-ignored")) return 400;
    if (!session) return has("session-missing") ? 404 : 400;
    return !sessions.has(session) && (has("stale-session-not-404") ? 400 : 404);
  }

  async function handle(request, response) {
    const { method, headers, url } = request;
    const json = (status, body) =>
      void response
        .writeHead(status, {
          "content-type": has("wrong-type") ? "text/plain" : "application/json",
        })
        .end(has("nested-too-deeply") ? nestDeeply(JSON.stringify(body)) : JSON.stringify(body));
    const stream = (status = 200) =>
      response.writeHead(status, {
        "content-type": "text/event-stream",
        ...(!has("stream-buffering") && { "x-accel-buffering": "no" }),
      });
    const event = (message) =>
      response.write(
        `id: ${has("event-id-reused") ? 1 : ++lastEvent}\ndata: ${message ? JSON.stringify(message) : ""}\n\n`,
      );
    const message = parseJson(await text(request));
    requests.push({ method, headers, message });

    if (url.includes("oauth-protected-resource") && !has("no-metadata"))
      return json(200, { authorization_servers: ["https://issuer.invalid"] });
    if (has("redirects")) return response.writeHead(307, { location: "/mcp/" }).end();
    if (url !== "/mcp") return response.writeHead(404).end("Not found");
    if (has("hangs")) return;
    if (has("protected") && headers.authorization !== "Bearer s3cret")
      return response.writeHead(401).end();
    if (has("locked-calls") && message?.method === "tools/call")
      return response.writeHead(403).end();
    if (has("rate-limited") && requests.length > 12) return response.writeHead(429).end();
    if (has("exact-content-type") && headers["content-type"]?.includes(";"))
      return response.writeHead(415).end();
    if (!allows(headers)) return json(403, refusal(null, -32600));
    if (method === "GET" && headers["last-event-id"])
      return stream() && event(resumable.get(headers["last-event-id"])) && response.end();
    if (method === "GET")
      return has("get-not-405") ? response.end("<html>") : response.writeHead(405).end();
    if (method === "DELETE" && has("modern-only")) return response.writeHead(405).end();
    if (method === "POST" && !message) return json(400, refusal(null, -32700));

    const isModern =
      has("modern-only") ||
      (!has("legacy-only") && headers["mcp-method"]) ||
      (!has("legacy-only") && message && versionOf(message));
    if (
      isModern &&
      (versionOf(message) || (message.id && headers["mcp-method"])) &&
      mismatches(message, headers)
    )
      return json(400, refusal(message.id, -32020));
    if (message?.method === "server/discover" && has("probe-under-other-id"))
      return json(500, refusal("server-error", -32603));
    const status = !isModern && sessionStatus(message, headers);
    if (status) return json(status, refusal(null, -32600));
    if (method === "DELETE") return sessions.delete(headers["mcp-session-id"]) && response.end();

    const reply = faultyServer(faults, (notice) => stream() && event(notice))(message);
    if (response.headersSent) return;
    if (!reply) return response.writeHead(has("notification-not-202") ? 200 : 202).end();
    if (message.method === "initialize" && reply.result) {
      const id = has("session-id")
        ? `my session ${randomUUID()}`
        : has("session-id-guessable")
          ? `${requests.length}`
          : randomUUID();
      sessions.add(id);
      response.setHeader("mcp-session-id", id);
    }
    if (reply.error)
      return json(
        (isModern && !has("error-status") && STATUS[reply.error.code]) || 200,
        mangle(reply, message.method),
      );
    if (!has("streams")) return json(200, mangle(reply, message.method));
    stream(has("request-stream-202") ? 202 : 200);
    if (!has("stream-not-primed")) event();
    if (has("polls")) resumable.set(String(lastEvent), reply);
    else event(reply);
    if (!has("stream-left-open")) response.end();
  }

  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, requests, sessions, close };
}
