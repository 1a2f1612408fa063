// The server under test: its framing, envelope, handshake and timing. It has at most one bug.

import {
  fieldsOf,
  isId,
  isObject,
  type JsonObject,
  parseJson,
  type ServerSetup,
  textOf,
} from "../../../grader/author.ts";
import type { BugId } from "./bugs.ts";
import { Features, type ResponseBody, refusal, wrongAnswer } from "./features.ts";
import type { Trait } from "./styles.ts";
import type { Variant } from "./variants.ts";

export type Setup = ServerSetup<Trait, Variant>;

interface Message extends ResponseBody {
  id?: string | number | null;
  method?: string;
  params?: object;
}

interface SlowCall {
  id: string | number;
  token: unknown;
  answer: ResponseBody;
}

const VERSIONS = ["2025-11-25", "2025-06-18"];
const KNOWN =
  /^(notifications\/(initialized|cancelled|progress|roots\/list_changed)|ping|tools\/(list|call)|prompts\/(list|get))$/;
const LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export class Server {
  private readonly setup: Setup;
  private readonly features: Features;
  private output: string[] = [];
  private answers: Message[] = [];
  /** Calls of the slow tool that have not finished. */
  private running: SlowCall[] = [];
  private isInitialized = false;
  /** The ids of its own pings. */
  private readonly pings = new Set<string | number>();
  private isDead = false;
  private logs: boolean;

  constructor(setup: Setup) {
    this.setup = setup;
    this.logs = setup.style.chats;
    this.features = new Features(setup, {
      notify: (method) => this.announce(method),
      print: (line) => this.output.push(line),
      runsTool: () => this.printStray("tool"),
    });
  }

  /** Reads the lines, finishes all its work, and gives the lines that it wrote. */
  exchange(lines: string[]): string[] {
    for (const line of lines) if (!this.isDead && line.trim()) this.read(line);
    if (this.setup.style.reverses) this.answers.reverse();
    for (const answer of this.answers.splice(0)) this.write(answer);
    for (const { id, token, answer } of this.running.splice(0)) {
      if (this.isDead) break;
      this.report(token, 1);
      const isLate = this.has("progress-after-finish");
      if (!isLate) this.report(token, 2);
      this.write({ id, ...answer });
      if (isLate) this.report(token, 2);
      this.log("has finished a backup");
    }
    return this.output.splice(0);
  }

  private has(bug: BugId): Variant | undefined {
    return this.setup.variant?.bug === bug ? this.setup.variant : undefined;
  }

  private read(line: string): void {
    const message = parseJson(line);
    if (message === undefined) {
      if (this.has("crash-on-bad-json")) this.isDead = true;
      if (this.setup.style.complains) this.refuse(undefined, -32700, "Not JSON");
      return;
    }
    const { jsonrpc, id, method, params, result, error } = fieldsOf(message);
    if (method === undefined && (result !== undefined || error !== undefined)) return;

    const isWellFormed =
      jsonrpc === "2.0" &&
      typeof method === "string" &&
      (id === undefined || isId(id)) &&
      (params === undefined || isObject(params));
    if (!isWellFormed) this.refuse(isId(id) ? id : undefined, -32600, "Not a request");
    else if (id === undefined) this.handleNotification(method, params ?? {});
    else this.serve(id, method, params);
  }

  private handleNotification(method: string, params: JsonObject): void {
    if (method === "notifications/cancelled") {
      const cancelled = this.running.find(({ id }) => id === params.requestId);
      if (cancelled) {
        this.cancel(cancelled);
        return;
      }
      if (this.has("crash-on-cancel")) this.isDead = true;
    }
    const reply = this.has("reply-to-notification");
    if (reply && KNOWN.test(method) === (reply.where === "known")) {
      this.answers.push({ id: reply.id, ...wrongAnswer(this.setup, reply) });
    }
  }

  private cancel(call: SlowCall): void {
    const reply = this.has("reply-after-cancel");
    if (!reply) this.running = this.running.filter(({ id }) => id !== call.id);
    else if (reply.code) call.answer = wrongAnswer(this.setup, reply);
  }

  private serve(id: string | number, method: string, params?: JsonObject): void {
    this.log("serves a request");
    // Each side numbers its own requests, so this id is as good as any.
    if (this.setup.style.chats && this.isInitialized && !this.pings.has(id)) {
      this.pings.add(id);
      this.write({ id, method: "ping" });
    }
    if (method === "initialize") this.printStray("start");
    if (method.endsWith("/list")) this.printStray("list");

    const answer = this.answer(method, params);
    const badId =
      (id === 0 && this.has("id-zero-as-missing")) ||
      (typeof id === "string" && this.has("string-id-rejected"));
    if (badId) {
      const isMisaddressed = badId.id !== undefined;
      this.answers.push(
        isMisaddressed ? { id: badId.id, ...answer } : { id, ...wrongAnswer(this.setup, badId) },
      );
    } else if (method === "tools/call" && params?.name === "backup" && answer.result) {
      this.running.push({ id, token: params._meta?.progressToken, answer });
    } else if (method === "initialize") {
      this.write({ id, ...answer });
    } else {
      this.answers.push({ id, ...answer });
    }
  }

  private answer(method: string, params?: JsonObject): ResponseBody {
    const { setup } = this;
    if (method === "ping") return { result: {} };
    if (method === "initialize") return this.initialize(params ?? {});
    if (setup.style.insists && !this.isInitialized) return refusal(setup, -32600, "Too early");
    if (method === "logging/setLevel" && setup.style.chats) {
      const level = LEVELS.indexOf(textOf(params?.level));
      if (level < 0) return refusal(setup, -32602, "No such level");
      this.logs = level <= LEVELS.indexOf("info");
      return { result: {} };
    }
    const noParams = method.endsWith("/list") && !params && this.has("optional-params-required");
    if (noParams) return wrongAnswer(setup, noParams);
    const answer = this.features.answer(method, params ?? {});
    if (answer) return answer;
    const unknown = this.has("one-error-code-for-all");
    return unknown ? wrongAnswer(setup, unknown) : refusal(setup, -32601, "No such method");
  }

  private initialize({
    protocolVersion: asked,
    capabilities,
    clientInfo,
  }: JsonObject): ResponseBody {
    const { style, word } = this.setup;
    if (this.isInitialized) return refusal(this.setup, -32600, "Initialized already");
    if (typeof asked !== "string" || !isObject(capabilities) || !isObject(clientInfo)) {
      return refusal(this.setup, -32602, "Expected protocolVersion, capabilities and clientInfo");
    }
    const hardcoded = asked === VERSIONS[0] ? undefined : this.has("version-hardcoded");
    if (hardcoded?.code) return wrongAnswer(this.setup, hardcoded);
    this.isInitialized = true;
    const declared = {
      tools: style.announces || style.elaborates ? { listChanged: style.announces } : {},
      prompts: style.elaborates ? { listChanged: false } : {},
      logging: style.chats ? {} : undefined,
      experimental: style.elaborates ? { [word]: {} } : undefined,
    };
    const undeclared = this.has("capability-not-declared")?.where;
    return {
      result: {
        protocolVersion: VERSIONS.includes(asked) && !hardcoded ? asked : VERSIONS[0],
        capabilities: { ...declared, ...(undeclared && { [undeclared]: undefined }) },
        serverInfo: { name: word, version: "1.0.0" },
        instructions: style.elaborates ? `This is ${word}.` : undefined,
      },
    };
  }

  private report(token: unknown, progress: number): void {
    const { reports, elaborates } = this.setup.style;
    const invented = this.has("progress-token-invented");
    const isWrong = isId(token)
      ? invented?.where === "last" && progress === 2
      : invented?.where === "unasked";
    if (!reports || !(isId(token) || isWrong)) return;
    const progressToken = isWrong ? invented?.value : token;
    const details = elaborates
      ? { total: 2, message: this.setup.word }
      : { progress: progress / 8 };
    this.write({
      method: "notifications/progress",
      params: { progressToken, progress, ...details },
    });
  }

  private announce(method: string): void {
    const { elaborates, reverses } = this.setup.style;
    const message = { method, params: elaborates ? { _meta: {} } : undefined };
    // In front of the list that is then reversed, it comes after the response.
    if (reverses) this.answers.unshift(message);
    else this.write(message);
  }

  private log(what: string): void {
    if (!this.logs || !this.isInitialized) return;
    const data = `${this.setup.word} ${what}`;
    this.write({ method: "notifications/message", params: { level: "info", data } });
  }

  private printStray(where: string): void {
    const stray = this.has("stdout-logging");
    if (stray?.where === where) this.output.push(textOf(stray.value));
  }

  /** An id that could not be read is null in JSON-RPC, and left out in MCP's schema. */
  private refuse(id: string | number | undefined, code: number, why: string): void {
    const unreadable = this.setup.style.elaborates ? null : undefined;
    this.answers.push({ id: id ?? unreadable, ...refusal(this.setup, code, why) });
  }

  /** A response with no result and no error is not written. */
  private write(body: Message): void {
    if (!body.method && !body.result && !body.error) return;
    const { elaborates, spaces } = this.setup.style;
    const hasFailed = body.error || body.result?.isError;
    if (hasFailed) this.printStray("error");
    const malformed = hasFailed ? this.has("pretty-printed-json") : undefined;
    const isSpread = malformed?.where === "lines";
    const jsonrpc = malformed && !isSpread ? malformed.value : "2.0";

    const _meta = { "example.com/node": this.setup.word };
    const full = body.result && elaborates ? { ...body, result: { ...body.result, _meta } } : body;
    const message = spaces ? { ...full, jsonrpc } : { jsonrpc, ...full };
    const indented = () => JSON.stringify(message, null, 1).split("\n");
    if (isSpread) this.output.push(...indented());
    else this.output.push(spaces ? ` ${indented().join("")} ` : JSON.stringify(message));
  }
}
