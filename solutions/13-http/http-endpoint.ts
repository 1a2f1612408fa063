import { randomUUID } from "node:crypto";
import { isRequest, type Request } from "../01-json-rpc/messages.ts";
import { HANDSHAKE_VERSIONS } from "../02-server/protocol.ts";
import type { Accept } from "../02-server/seams.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { type Endpoint, type Exchange, Refusal } from "./exchange.ts";
import { Reply } from "./http-reply.ts";
import { HttpSession } from "./http-session.ts";

export interface SessionOptions {
  /** How long a session may stay unused. Default: 30 minutes. */
  idleMs?: number;
  /** Default: 10,000. */
  maxSessions?: number;
  clock?: Clock;
}

/**
 * Wraps an Accept in Streamable HTTP as of 2025-11-25: `initialize` opens a session, and a header
 * names it.
 */
export function sessionEndpoint(accept: Accept, options: SessionOptions = {}): Endpoint {
  const sessions = new Sessions(accept, options);

  return async (exchange) => {
    switch (exchange.request.method) {
      case "POST": {
        const message = await exchange.message();
        const opens = isRequest(message) && message.method === "initialize";
        if (opens) return sessions.open(message, exchange);
        return sessions.find(exchange).post(message, exchange);
      }
      case "GET":
        return sessions.find(exchange).get(exchange);
      case "DELETE":
        return sessions.delete(exchange);
      default:
        throw new Refusal(405, "Use POST, GET or DELETE", { Allow: "POST, GET, DELETE" });
    }
  };
}

class Sessions {
  private readonly byId = new Map<string, HttpSession>();
  private readonly accept: Accept;
  private readonly clock: Clock;
  private readonly idleMs: number;
  private readonly maxSessions: number;

  constructor(accept: Accept, options: SessionOptions) {
    this.accept = accept;
    this.clock = options.clock ?? systemClock;
    this.idleMs = options.idleMs ?? 30 * 60_000;
    this.maxSessions = options.maxSessions ?? 10_000;
  }

  async open(initialize: Request, exchange: Exchange): Promise<void> {
    // #region TODO 5: Answer `initialize` in a new session, and keep the session if that succeeds.
    // `this.create` makes a session. Its `connection` gives the answer, and needs the exchange's
    // `extras`. A `Reply` sends the answer. Only a result opens the session: it is then in
    // `this.byId`, under an id that nobody can guess, and the client gets that id in the
    // Mcp-Session-Id header. Otherwise the session is closed.
    const session = this.create(exchange);
    const answer = await session.connection.handle(initialize, exchange.extras);
    if (answer && "result" in answer) {
      const id = randomUUID();
      this.byId.set(id, session);
      exchange.response.setHeader("Mcp-Session-Id", id);
    } else {
      session.close();
    }
    new Reply(exchange.response).finish(answer);
    // #endregion
  }

  find(exchange: Exchange): HttpSession {
    // #region TODO 6: Return the session that the Mcp-Session-Id header names, or refuse.
    // No header is 400. An unknown or expired id is 404. So is the session of another `user`,
    // because an id does not prove who is asking. The request must also pass `checkVersion`. Only a
    // request that is accepted counts as a use of the session (`touch`).
    const id = exchange.header("mcp-session-id");
    if (id === undefined) throw new Refusal(400, "Send initialize first, then its Mcp-Session-Id");
    this.expire(id);
    const session = this.byId.get(id);
    // 404, and only 404, tells a client to start again.
    if (!session || session.user !== exchange.user) throw new Refusal(404, "Unknown session");
    checkVersion(exchange);
    session.touch(exchange);
    return session;
    // #endregion
  }

  delete(exchange: Exchange): void {
    // #region TODO 6: End the session that the client names, and answer 204.
    // The rules of `find` apply to a DELETE too. `this.end` is given.
    this.find(exchange);
    this.end(exchange.header("mcp-session-id") as string);
    exchange.response.writeHead(204).end();
    // #endregion
  }

  private expire(id: string): void {
    // #region TODO 6: End this session if it has been unused for more than `this.idleMs`.
    // Most clients leave without a DELETE. A session has `idleFor`. The id may be unknown.
    const session = this.byId.get(id);
    if (session && session.idleFor() > this.idleMs) this.end(id);
    // #endregion
  }

  private create({ user }: Exchange): HttpSession {
    // Removing expired sessions here needs no timer, and still keeps the table from growing for
    // ever.
    for (const [id, session] of this.byId) if (session.idleFor() > this.idleMs) this.end(id);
    if (this.byId.size >= this.maxSessions) throw new Refusal(503, "Too many sessions");
    return new HttpSession(this.accept, this.clock, user);
  }

  private end(id: string): void {
    this.byId.get(id)?.close();
    this.byId.delete(id);
  }
}

function checkVersion({ header }: Exchange): void {
  // #region TODO 6: Refuse an MCP-Protocol-Version that is not in HANDSHAKE_VERSIONS, with 400.
  // A request without the header is fine: its session knows which version was agreed.
  const version = header("mcp-protocol-version");
  if (version !== undefined && !HANDSHAKE_VERSIONS.includes(version)) {
    throw new Refusal(400, `This server speaks ${HANDSHAKE_VERSIONS.join(" and ")}`);
  }
  // #endregion
}
