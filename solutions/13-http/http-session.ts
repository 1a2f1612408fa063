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
    // #region TODO 7: Let `this.connection` handle the message, and answer the POST.
    // The connection needs the exchange's `extras`. A notification or a response gets 202 and no
    // body. A request is answered in a Reply from `this.reply`. What its handler sends through
    // `extras.send` must go out in that same Reply.
    if (!isRequest(message)) {
      await this.connection.handle(message, extras);
      response.writeHead(202).end();
      return;
    }
    const reply = this.reply(response);
    const send = (related: Message) => reply.send(related);
    reply.finish(await this.connection.handle(message, { ...extras, send }));
    // #endregion
  }

  get({ header, response }: Exchange): void {
    // #region TODO 8: Answer a GET with the stream that it asks for.
    // With a Last-Event-ID header, it continues an earlier stream. Without one, it becomes the new
    // `this.standing`, and the stream that it replaces ends. `this.streams` opens and resumes
    // streams.
    const lastEventId = header("last-event-id");
    if (lastEventId !== undefined) {
      this.streams.resume(lastEventId, response);
      return;
    }
    this.standing?.end();
    this.standing = this.streams.open(response);
    // #endregion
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
