import { setTimeout } from "node:timers/promises";
import type { Tool, Transport } from "@modelcontextprotocol/client";
import { DocClient } from "../07-doc-client/doc-client.ts";
import { type Owned, reasonOf, type ServerClient, type Servers } from "./servers.ts";

/** How long a server gets to connect, or to list what it has. */
export const PATIENCE_MS = 30_000;

/** The most resources that are listed from one server. */
const MAX_RESOURCES = 500;

/** Time is a parameter, so that a test need not wait. The real timer keeps no process alive. */
type Sleep = (ms: number) => Promise<void>;
const realSleep: Sleep = (ms) => setTimeout(ms, undefined, { ref: false });

/** The host's connections: one client for each server. */
export class Fleet implements Servers {
  private readonly clients = new Map<string, DocClient>();
  private readonly toolLists = new Map<DocClient, ToolList>();
  private readonly report: (server: string, reason: string) => void;
  private readonly sleep: Sleep;

  /** `report` tells the user that a server has failed. */
  constructor(report: (server: string, reason: string) => void, sleep = realSleep) {
    this.report = report;
    this.sleep = sleep;
  }

  async connect(transports: Record<string, Transport>): Promise<void> {
    // TODO 1: Connect a DocClient to each transport, and keep them in `this.clients`.
    // No server may have to wait for another, and each gets the time limit of `this.inTime`. A
    // server that fails or is too slow goes to `this.report`, and its transport is closed so that
    // no process is left running. `connect` itself never throws, whatever fails.
    throw new Error("TODO 1");
  }

  async close(): Promise<void> {
    // TODO 1: Close every client, and finish only when all of them are done.
    // If closing one of them fails, that does not affect the others, and `close` does not throw.
    throw new Error("TODO 1");
  }

  private async gather<T>(list: (client: DocClient) => Promise<T[]>): Promise<Owned<T>[]> {
    // TODO 2: Return what `list` gives for every client, each with its server's name.
    // No server may have to wait for another, and each gets the time limit of `this.inTime`. A
    // server that fails is reported, and adds nothing this time.
    throw new Error("TODO 2");
  }

  tools: Servers["tools"] = () => this.gather((client) => this.toolList(client).get());
  prompts: Servers["prompts"] = () => this.gather((client) => client.listPrompts());
  resources: Servers["resources"] = () => this.gather((c) => c.listResources(MAX_RESOURCES));
  templates: Servers["templates"] = () => this.gather((client) => client.listTemplates());

  client(server: string): ServerClient {
    const client = this.clients.get(server);
    if (!client) throw new Error(`No server named ${server} is connected`);
    return client;
  }

  private toolList(client: DocClient): ToolList {
    const list = this.toolLists.get(client) ?? new ToolList(client);
    this.toolLists.set(client, list);
    return list;
  }

  /** Settles as `work` does, or rejects after PATIENCE_MS. */
  private inTime<T>(work: Promise<T>): Promise<T> {
    const timeUp = this.sleep(PATIENCE_MS).then(() => {
      throw new Error(`No answer in ${PATIENCE_MS / 1000} seconds`);
    });
    return Promise.race([work, timeUp]);
  }
}

/** One server's tools. The host wants them before every turn of the model, so they are cached. */
class ToolList {
  private readonly client: DocClient;
  /** Resolves with true if the server will announce its changes. */
  private readonly watched: Promise<boolean>;
  /** The promise is what is cached, so that a list that has not arrived yet can be dropped too. */
  private cached?: Promise<Tool[]>;

  constructor(client: DocClient) {
    this.client = client;
    this.watched = client.watchTools(() => this.forget()).catch(() => false);
  }

  async get(): Promise<Tool[]> {
    // TODO 2: Return the current tools, and ask the server only when you must.
    // A list may be reused from `this.cached` only if the server would announce every change after
    // it was requested. `this.watched` resolves when that is known. The tools can change at any
    // moment, also while a request is open. After a failure, the next call asks again.
    throw new Error("TODO 2");
  }

  private forget(): void {
    this.cached = undefined;
  }
}
