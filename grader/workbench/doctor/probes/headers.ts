// The headers of Streamable HTTP in revision 2026-07-28.

import { base64Header, EVENT_STREAM } from "../../../engine/converse/bodies.ts";
import { found } from "../diagnosis.ts";
import type { Headers } from "../http.ts";
import { isLocked, outcome } from "../link.ts";
import { MADE_UP, type Probe, type Visit } from "./probe.ts";

async function expectMismatch(
  v: Visit,
  what: string,
  method: string,
  params: object,
  headers: Headers,
) {
  const reply = await v.link.ask(method, params, { headers });
  if (isLocked(reply) || (reply.http?.status === 400 && reply.error?.code === -32020)) return;
  const message = `${what} got ${outcome(reply)} with the status ${reply.http?.status}, not -32020 with 400.`;
  v.report("required-header-not-enforced", message, reply);
}

/** A request that names something, though nothing that exists. */
function namedRequest({ capabilities }: Visit) {
  if (capabilities.tools) return { method: "tools/call", name: MADE_UP, params: { name: MADE_UP } };
  if (capabilities.prompts)
    return { method: "prompts/get", name: MADE_UP, params: { name: MADE_UP } };
  const uri = `mcplab-doctor://nowhere/${MADE_UP}`;
  return capabilities.resources
    ? { method: "resources/read", name: uri, params: { uri } }
    : undefined;
}

export const HEADER_PROBES: Probe[] = [
  {
    sends: "a request with wrong headers",
    only: ["modern", "http"],
    async run(v) {
      const changes: [string, Headers][] = [
        ["A request without Mcp-Method", { "mcp-method": undefined }],
        ["An Mcp-Method unlike the body", { "mcp-method": "tools/list" }],
        ["An MCP-Protocol-Version unlike the body", { "mcp-protocol-version": "2025-11-25" }],
      ];
      for (const [what, headers] of changes)
        await expectMismatch(v, what, "server/discover", {}, headers);

      const named = namedRequest(v);
      if (!named) return;
      const { method, name, params } = named;
      await expectMismatch(v, `${method} without Mcp-Name`, method, params, {
        "mcp-name": undefined,
      });
      await expectMismatch(v, "An Mcp-Name unlike the body", method, params, {
        "mcp-name": `${name}_2`,
      });
      const wrapped = await v.link.ask(method, params, {
        headers: { "mcp-name": base64Header(name) },
      });
      if (wrapped.error?.code === -32020)
        v.report(
          "header-not-decoded",
          "A correct Mcp-Name in Base64 was taken for a mismatch.",
          wrapped,
        );
    },
  },
  {
    sends: "a request of an older client",
    only: ["modern", "http"],
    async run({ link, exam }) {
      const unversioned = await link.ask(
        "server/discover",
        {},
        { headers: { "mcp-protocol-version": undefined } },
      );
      if (unversioned.http?.status !== 400) {
        const message = `A request without MCP-Protocol-Version got ${outcome(unversioned)}, not -32020 with 400.`;
        exam.ifModernOnly.push(
          found("required-header-not-enforced", message, { exchange: unversioned.exchange }),
        );
      }
      const inSession = await link.ask(
        "server/discover",
        {},
        { headers: { "mcp-session-id": MADE_UP } },
      );
      if (!inSession.result || inSession.http?.header("mcp-session-id")) {
        exam.ifModernOnly.push(
          found("old-http-not-refused", "An Mcp-Session-Id header was not ignored.", {
            exchange: inSession.exchange,
          }),
        );
      }
      for (const method of ["GET", "DELETE"]) {
        const start = link.chart.position;
        const answer = await link.http?.send(method);
        answer?.hangUp();
        if (answer?.status === 405) continue;
        const message = `${method} got ${answer ? `the status ${answer.status}` : "no response"}, not 405.`;
        exam.ifModernOnly.push(
          found("old-http-not-refused", message, { exchange: link.chart.since(start) }),
        );
      }
    },
  },
  {
    sends: "nothing",
    only: ["modern", "http"],
    async run(v) {
      const streams = v.link.http?.answers.filter(
        ({ method, type }) => method === "POST" && type === EVENT_STREAM,
      );
      if (!streams?.some((it) => it.header("x-accel-buffering") !== "no")) return;
      v.report(
        "stream-buffering",
        "An event stream lacks X-Accel-Buffering: no, so a proxy may hold its events back.",
      );
    },
  },
];
