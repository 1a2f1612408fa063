import type { ServerResponse } from "node:http";
import { isRequest, type Message } from "../01-json-rpc/messages.ts";
import type { Accept, Connection } from "../02-server/seams.ts";
import type { Clock } from "../04-stdio/clock.ts";
import type { Exchange } from "./exchange.ts";
import { type EventStream, Reply } from "./http-reply.ts";
import { ResumableStreams } from "./replay.ts";

/** One client's Connection, fed by many HTTP requests. */
export class HttpSession {
  readonly connection: Connection;
  /** Who opened the session, if a guard knew. */
  readonly user?: string;
  private readonly clock: Clock;
  private readonly streams = new ResumableStreams();
  /** The stream that the client opened with GET, for what belongs to no request. */
  private standing?: EventStream;
  private openExchanges = 0;
  private lastUsed: number;

  constructor(accept: Accept, clock: Clock, user?: string) {
    this.connection = accept((message) => this.standing?.write(message));
    this.user = user;
    this.clock = clock;
    this.lastUsed = clock.now();
  }

  async post(message: Message, { response, extras }: Exchange): Promise<void> {
    if (!isRequest(message)) {
      response.writeHead(202).end();
      await this.connection.handle(message, extras);
      return;
    }
    const reply = this.reply(response);
    reply.finish(
      await this.connection.handle(message, { ...extras, send: reply.send.bind(reply) }),
    );
  }

  get({ header, response }: Exchange): void {
    const last = header("last-event-id");
    if (last) {
      this.streams.resume(last, response);
      return;
    }
    this.standing?.end();
    this.standing = this.streams.open(response);
  }

  /** Counts the session as in use for as long as this exchange is open. */
  touch({ response }: Exchange): void {
    this.lastUsed = this.clock.now();
    if (response.destroyed) return;
    this.openExchanges++;
    response.on("close", () => {
      this.openExchanges--;
      this.lastUsed = this.clock.now();
    });
  }

  /** For how many milliseconds the client has neither asked nor listened. */
  idleFor(): number {
    return this.openExchanges > 0 ? 0 : this.clock.now() - this.lastUsed;
  }

  close(): void {
    this.standing?.end();
    this.connection.close();
  }

  private reply(response: ServerResponse): Reply {
    return new Reply(response, () => this.streams.open(response));
  }
}
