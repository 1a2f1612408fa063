// The grader as all that surrounds the student's server: its settings, the issuer and the database.

import { generateKeyPairSync, type JsonWebKey, type KeyObject } from "node:crypto";
import {
  type Era,
  type Json,
  metadataPathOf,
  modernMeta,
  newKeys,
  type ServedFetch,
  signToken,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Draft } from "../settings.ts";
import { Client } from "./client.ts";
import type * as Harness from "./harness.ts";
import { Proofreader } from "./proofreader.ts";

export const [READ, WRITE] = ["drafts:read", "drafts:write"];
export const ERAS: Era[] = ["modern", "legacy"];
const ELICITS = { elicitation: { form: {} } };

/** The issuer's second key, which is of another kind than its first. */
export const secondKeys = () => generateKeyPairSync("ed25519");
export const SECOND_KEY_ID = "second";
/** Every `jti` starts with this, so that claims show in a log in whichever form. */
export const TOKEN_ID = "token-id-";

export interface Instance {
  served: ServedFetch;
  setAvailable(value: boolean): Promise<unknown>;
  setOnlyKey(key: JsonWebKey): Promise<unknown>;
  setTime(now: number): Promise<unknown>;
}

export class Deployment {
  readonly setup: Harness.Setup;
  readonly url: URL;
  readonly metadataUrl: URL;
  readonly proofreader: Proofreader;
  /** Every token so far. */
  readonly tokens: string[] = [];
  /** While it is set, the database refuses every call. */
  isStoreDown = false;
  private readonly t: Tester;
  private readonly ownersMatter: boolean;
  private readonly clientId: string;
  private readonly drafts = new Map<string, Draft[]>();
  private first?: Promise<Instance>;

  /** Unless `ownersMatter`, all owners have the same drafts, so that a check needs no TODO 5. */
  constructor(t: Tester, { ownersMatter = false, isAvailable = true } = {}) {
    const host = () => `${t.random.plainName().replace("_", "-")}.test`;
    this.t = t;
    this.ownersMatter = ownersMatter;
    this.clientId = t.random.name();
    this.url = new URL(`https://${host()}:${t.random.int(8001, 8999)}/${t.random.name()}/mcp`);
    this.metadataUrl = new URL(metadataPathOf(this.url.href), this.url);
    this.proofreader = new Proofreader(t);
    this.setup = {
      url: this.url.href,
      originHosts: [host(), host()],
      issuer: `https://${host()}/${t.random.name()}`,
      keys: [
        t.shared(newKeys).publicKey.export({ format: "jwk" }),
        { ...t.shared(secondKeys).publicKey.export({ format: "jwk" }), kid: SECOND_KEY_ID },
      ],
      isAvailable,
      stateKey: Array.from({ length: 4 }, () => t.random.name()).join(""),
      now: Date.UTC(2090, 0, t.random.int(1, 300)),
    };
  }

  /** The time, as a token gives it. */
  get seconds(): number {
    return this.setup.now / 1000;
  }

  /** A new, valid token with both scopes, but for the `changes`. All users have the same client. */
  token(sub: string, changes: object = {}, key?: KeyObject | "unsigned", header?: object): string {
    const claims = {
      iss: this.setup.issuer,
      aud: this.setup.url,
      sub,
      client_id: this.clientId,
      exp: this.seconds + 3600,
      scope: `${READ} ${WRITE}`,
      jti: TOKEN_ID + this.t.random.plainName(),
      ...changes,
    };
    const token = signToken(claims, key ?? this.t.shared(newKeys).privateKey, header);
    this.tokens.push(token);
    return token;
  }

  /** Another instance, which shares no variable with the others. */
  start(changes: Partial<Harness.Setup> = {}): Promise<Instance> {
    const reached = (owner: Json) => {
      if (this.isStoreDown) throw new Error("The database is down.");
      return textOf(owner);
    };
    const store = {
      list: async (owner: Json) => this.draftsOf(reached(owner)),
      save: async (owner: Json, draft: Json) =>
        void this.give(reached(owner), { title: textOf(draft?.title), text: textOf(draft?.text) }),
      remove: async (owner: Json, title: Json) => this.remove(reached(owner), textOf(title)),
    };
    const { start } = this.t.harness<typeof Harness>({ fresh: true });
    return start({ ...this.setup, ...changes }, store, this.proofreader.hooks);
  }

  /** The instance that clients reach, unless a check sends them elsewhere. */
  instance(): Promise<Instance> {
    this.first ??= this.start();
    return this.first;
  }

  /** A client that has sent nothing yet. */
  async client(era: Era, user = this.t.random.name(), claims: object = {}): Promise<Client> {
    const client = new Client(this.t, this, await this.instance(), user);
    client.useToken(claims);
    if (era === "modern") client.wire.meta = modernMeta(ELICITS);
    return client;
  }

  /** A client that is ready to call tools. In 2025-11-25, it has had its handshake. */
  async connect(era: Era, user?: string, claims?: object): Promise<Client> {
    const client = await this.client(era, user, claims);
    if (era === "legacy") await client.open(era, ELICITS);
    return client;
  }

  async passTime(seconds: number): Promise<void> {
    this.t.note(`${seconds} seconds pass`);
    this.setup.now += seconds * 1000;
    await (await this.instance()).setTime(this.setup.now);
  }

  /** Puts a draft into the database. */
  give(owner: string, draft: Partial<Draft> = {}): Draft {
    const { title = this.t.random.text(), text = this.t.random.name() } = draft;
    this.remove(owner, title);
    this.drafts.set(this.keyOf(owner), [...this.draftsOf(owner), { title, text }]);
    return { title, text };
  }

  clear(owner: string): void {
    this.drafts.delete(this.keyOf(owner));
  }

  /** Fails unless the database has this draft of this owner. */
  mustHave(owner: string, draft: Draft, otherwise: string): void {
    this.t.assert(this.has(owner, draft), otherwise);
  }

  mustLack(owner: string, draft: Draft, otherwise: string): void {
    this.t.assert(!this.has(owner, draft), otherwise);
  }

  /** The owner under whose name the database has this draft. */
  ownerOf(draft: Draft): string | undefined {
    return [...this.drafts.keys()].find((owner) => this.has(owner, draft));
  }

  private has(owner: string, { title, text }: Draft): boolean {
    return this.draftsOf(owner).some((it) => it.title === title && it.text === text);
  }

  private draftsOf(owner: string): Draft[] {
    return this.drafts.get(this.keyOf(owner)) ?? [];
  }

  private remove(owner: string, title: string): void {
    const rest = this.draftsOf(owner).filter((draft) => draft.title !== title);
    this.drafts.set(this.keyOf(owner), rest);
  }

  private keyOf(owner: string): string {
    return this.ownersMatter ? owner : "";
  }
}
