import type { Era } from "../../engine/wire/json.ts";
import type { Finding } from "../findings.ts";
import { Connection } from "./connection.ts";
import type { HttpTarget } from "./http.ts";
import { Log, type Observer } from "./log.ts";
import { type RelayedTarget, relayStdio, type StdioTarget, startStdio } from "./stdio.ts";

export type Target = StdioTarget | HttpTarget;

export interface ClientOptions {
  capabilities?: object;
  observer?: Observer;
}

/** Connects to one server as often as is needed, and keeps what was found on each connection. */
export class Connector {
  private readonly target: Target | RelayedTarget;
  private readonly timeout: number;
  private readonly options: ClientOptions;
  private readonly kept = new Set<Connection>();
  private current?: Connection;

  constructor(target: Target | RelayedTarget, timeout: number, options: ClientOptions = {}) {
    this.options = options;
    this.target = target;
    this.timeout = timeout;
  }

  /** Closes the last connection first: two copies of a server might fight over a port or a file. */
  async connect(era: Era): Promise<Connection> {
    await this.close();
    const { target, timeout } = this;
    const log = new Log(this.options.observer);
    const transport =
      "command" in target
        ? await startStdio(log, target)
        : "start" in target
          ? await relayStdio(log, target)
          : new (await import("./http.ts")).Http(log, target, timeout);
    this.current = new Connection(log, transport, timeout, this.options.capabilities);
    this.current.era = era;
    this.kept.add(this.current);
    return this.current;
  }

  /** For a second client beside this one. What it finds is its own. */
  another(): Connector {
    return new Connector(this.target, this.timeout);
  }

  /** Forgets what happened on a connection. */
  discard(connection: Connection): void {
    this.kept.delete(connection);
  }

  async close(): Promise<void> {
    await this.current?.close();
    this.current = undefined;
  }

  findings(): Finding[] {
    return [...this.kept].flatMap(({ log, era }) => log.findings(era));
  }
}
