import { checkGroup, legacy } from "../../../grader/author.ts";
import { sessionHeader, startClient } from "./client.ts";
import {
  call,
  errorFor,
  INITIALIZED,
  initialize,
  initializeAnswer,
  log,
  request,
  toolAnswer,
} from "./messages.ts";
import { SESSIONS, VERSION_HEADER } from "./sessions.ts";

export const clientSessions = checkGroup({ category: "lifecycle", about: "11 headers" }, [
  {
    id: "sends-session-id",
    title: "The session id goes back on every later request",
    points: 2,
    rule: legacy(SESSIONS, "A client that was given a session id sends it from then on."),
    nudge: "The receiver may send its next message at once. Is the session id known by then?",
    outline:
      'In receive, call this.remember for the response to initialize before the receiver gets it. There, set this.agreed, with the id from reply.headers.get("mcp-session-id"), which is null if the server keeps no sessions. In headers, add Mcp-Session-Id only if there is an id.',
    async run(t) {
      for (const id of [t.random.name(), undefined]) {
        t.about = undefined;
        const { shakeHands, send } = await startClient(t);
        const [handshake, posted] = [await shakeHands(id), await send(call(t))];
        for (const later of [...handshake, posted]) {
          later.expectHeader("Mcp-Session-Id", id, `a later ${later.method}`);
        }
        t.about = "9 receive";
        posted.json(toolAnswer(t, posted.given), sessionHeader(t.random.name()));
        await posted.sent();
        const what = "a call after a reply with another id, which was not to initialize,";
        (await send(call(t))).expectHeader("Mcp-Session-Id", id, what);
      }

      t.note("the next server answers in a stream, and the receiver sends at once");
      const { send, next, transport } = await startClient(t);
      const [id, opening] = [t.random.name(), await send(initialize(t))];
      opening.stream([log(t)], undefined, sessionHeader(id));
      await t.settle();
      await transport.sendOnReceipt(INITIALIZED);
      opening.more([initializeAnswer(t, opening.given)]);
      const ready = await next("POST", INITIALIZED.method, opening.sending);
      ready.expectHeader(
        "Mcp-Session-Id",
        id,
        "a message sent as soon as the receiver had the answer",
      );
    },
  },
  {
    id: "sends-version",
    title: "The agreed version goes on every later request",
    points: 2,
    rule: legacy(VERSION_HEADER, "After initialize, each request names the version in a header."),
    nudge: "The server may answer with another version than the one that was asked for.",
    outline:
      "In remember, return unless the answer is a result. Keep answer.result.protocolVersion, and return it from headers as MCP-Protocol-Version.",
    async run(t) {
      for (const version of ["2025-11-25", "2025-06-18"]) {
        const { shakeHands, send } = await startClient(t);
        const later = [...(await shakeHands(undefined, version)), await send(call(t))];
        for (const each of later) {
          each.expectHeader("MCP-Protocol-Version", version, `a later ${each.method}`);
        }
      }

      t.about = "11 remember";
      t.note("a server refuses initialize, so that nothing is agreed");
      const { send, delivered } = await startClient(t);
      const opening = await send(initialize(t));
      const refusal = errorFor(t, opening.given);
      opening.json(refusal, sessionHeader(t.random.name()));
      await opening.sent();
      t.match(delivered, [{ error: refusal.error }], "What the receiver got");
      const ping = await send(request(t, "ping"));
      for (const name of ["MCP-Protocol-Version", "Mcp-Session-Id"]) {
        ping.expectHeader(name, undefined, "a ping after the failed initialize");
      }
    },
  },
]);
