import { randomUUID } from "node:crypto";
import { isRequest, type Request } from "../01-json-rpc/messages.ts";
import { HANDSHAKE_VERSIONS } from "../02-server/protocol.ts";
import type { Accept } from "../02-server/seams.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { type Endpoint, type Exchange, Refusal } from "./exchange.ts";
import { Reply } from "./http-reply.ts";
import { HttpSession } from "./http-session.ts";

export interface SessionOptions {
  /** How long a session may lie unused. Default: 30 minutes. */
  idleMs?: number;
  /** Default: 10,000. */
  maxSessions?: number;
  clock?: Clock;
}

/** Streamable HTTP as of 2025-11-25: `initialize` opens a session, and a header names it. */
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
    const session = this.create(exchange);
    const answer = await session.connection.handle(initialize, exchange.extras);
    if (answer && "result" in answer) {
      const id = `s-${randomUUID()}`;
      this.byId.set(id, session);
      exchange.response.setHeader("mcp-session-id", id);
    } else session.close();
    new Reply(exchange.response).finish(answer);
  }

  find(exchange: Exchange): HttpSession {
    const id = exchange.header("mcp-session-id");
    if (!id) throw new Refusal(400, "Which session?");
    this.expire(id);
    const session = this.byId.get(id);
    if (!session || session.user !== exchange.user) throw new Refusal(404, "Start again");
    checkVersion(exchange);
    session.touch(exchange);
    return session;
  }

  delete(exchange: Exchange): void {
    this.find(exchange);
    this.end(exchange.header("mcp-session-id") as string);
    exchange.response.statusCode = 204;
    exchange.response.end();
  }

  private expire(id: string): void {
    if ((this.byId.get(id)?.idleFor() ?? 0) > this.idleMs) this.end(id);
  }

  private create({ user }: Exchange): HttpSession {
    // Sweeping here needs no timer, and still keeps the table from growing for ever.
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
  const version = header("mcp-protocol-version");
  if (version === undefined || HANDSHAKE_VERSIONS.includes(version)) return;
  throw new Refusal(400, `I speak ${HANDSHAKE_VERSIONS.join(" and ")}`);
}
